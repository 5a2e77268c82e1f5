/* A row of an analysis as an object, for list models. */
#pragma once

#include "model/study.h"

#include <glib-object.h>

#define RAFTER_TYPE_ROW (rafter_row_get_type())
G_DECLARE_FINAL_TYPE(RafterRow, rafter_row, RAFTER, ROW, GObject)

/* Keeps the study, which owns the verdict, alive. */
RafterRow *rafter_row_new(RafterStudy *study, const RafterVerdict *verdict);

void rafter_row_set_verdict(RafterRow *self, RafterStudy *study, const RafterVerdict *verdict);
const RafterVerdict *rafter_row_get_verdict(RafterRow *self);
