/* Settings from a file, which may have been saved with another profile. */
#pragma once

#include "model/settings.h"

/* Drops what they say of rows that the profile does not have, since a filter for those would hide all others; and ties
 * values that name no machine to the profile's. Returns the number of rows dropped. */
guint rafter_settings_fit_profile(RafterSettings *settings, const RafterProfile *profile);

/* Adds the names and pins that `earlier` gives to rows of which the settings say nothing. */
void rafter_settings_keep_notes(RafterSettings *settings, const RafterSettings *earlier);
