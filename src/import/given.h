/* The figures that the user gives because no file holds them. */
#pragma once

#include "import/options.h"
#include "model/profile.h"

/* Whether any names no row. */
gboolean rafter_given_is_for_whole(const RafterImportOptions *options);

/* Puts them, and the number of threads, into the rows. Their origin is "declared". */
gboolean rafter_given_apply(RafterProfile *profile, const RafterImportOptions *options, GError **error);
