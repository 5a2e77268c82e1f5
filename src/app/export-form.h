/* The choices of the Export dialog. */
#pragma once

#include "app/export-job.h"

#include <adwaita.h>

#define RAFTER_TYPE_EXPORT_FORM (rafter_export_form_get_type())
G_DECLARE_FINAL_TYPE(RafterExportForm, rafter_export_form, RAFTER, EXPORT_FORM, AdwBin)

GtkWidget *rafter_export_form_new(const RafterExportChoices *choices, RafterViewState *state);
RafterExportChoices rafter_export_form_get_choices(RafterExportForm *self);

/* "SVG" */
const char *rafter_export_form_name_format(RafterExportFormat format);
