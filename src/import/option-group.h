/* The options that tell an import what its files do not, for the subcommands and the window alike. */
#pragma once

#include "import/options.h"

typedef struct RafterOptionGroup RafterOptionGroup;

/* Adds the options to the context. The result must outlive the parsing. */
RafterOptionGroup *rafter_option_group_new(GOptionContext *context);
void rafter_option_group_free(RafterOptionGroup *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterOptionGroup, rafter_option_group_free)

/* What was parsed. */
const RafterImportOptions *rafter_option_group_get(const RafterOptionGroup *import);
