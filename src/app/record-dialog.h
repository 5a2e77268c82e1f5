/* Asks what to record, and says what is wrong before it can be started. */
#pragma once

#include "app/recipe.h"

#include <adwaita.h>

#define RAFTER_TYPE_RECORD_DIALOG (rafter_record_dialog_get_type())
G_DECLARE_FINAL_TYPE(RafterRecordDialog, rafter_record_dialog, RAFTER, RECORD_DIALOG, AdwWindow)

typedef enum {
    RAFTER_RECORD_DIALOG_CAN_COMPARE = 1 << 0, /* There is a profile to compare with. */
    RAFTER_RECORD_DIALOG_COMPARES = 1 << 1,
    RAFTER_RECORD_DIALOG_FROM_FILE = 1 << 2, /* The user may never have seen the command, so all of it is shown. */
} RafterRecordDialogFlags;

typedef void (*RafterRecordFunc)(GtkWindow *parent, const RafterRecipe *recipe, gboolean compares);

/* Calls `record` with a recipe that passed its check, or not at all. */
void rafter_record_dialog_show(GtkWindow *parent, const RafterRecipe *recipe, RafterRecordDialogFlags flags,
                               RafterRecordFunc record);
