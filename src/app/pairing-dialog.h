/* Lists the unmatched rows of two versions and their pairs. The user pairs two rows by hand, or undoes a pair. */
#pragma once

#include "app/view-state.h"

#include <adwaita.h>

#define RAFTER_TYPE_PAIRING_DIALOG (rafter_pairing_dialog_get_type())
G_DECLARE_FINAL_TYPE(RafterPairingDialog, rafter_pairing_dialog, RAFTER, PAIRING_DIALOG, AdwWindow)

/* `earlier` is the profile of one of the study's versions. The dialog closes when that is no longer so. */
void rafter_pairing_dialog_show(GtkWindow *parent, RafterViewState *state, RafterProfile *earlier);
