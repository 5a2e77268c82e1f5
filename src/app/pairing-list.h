/* A list of changes, for the pairing dialog. Signal "selected": the selection has changed. */
#pragma once

#include "model/study.h"

#include <adwaita.h>

#define RAFTER_TYPE_PAIRING_LIST (rafter_pairing_list_get_type())
G_DECLARE_FINAL_TYPE(RafterPairingList, rafter_pairing_list, RAFTER, PAIRING_LIST, AdwBin)

/* Keeps references to the study and to `changes`, which are RafterChanges of it. Nothing is selected after it. */
void rafter_pairing_list_show(RafterPairingList *self, RafterStudy *study, GPtrArray *changes, const char *heading,
                              const char *when_empty);

/* Or NULL. */
const RafterChange *rafter_pairing_list_get_selected(RafterPairingList *self);
