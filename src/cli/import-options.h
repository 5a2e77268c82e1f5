/* The options that tell an import what its files do not, for every subcommand that reads FILE arguments. */
#pragma once

#include "import/options.h"

typedef struct RafterCliImport RafterCliImport;

/* Adds the options to the context. The result must outlive the parsing. */
RafterCliImport *rafter_cli_import_new(GOptionContext *context);
void rafter_cli_import_free(RafterCliImport *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterCliImport, rafter_cli_import_free)

/* What was parsed. */
const RafterImportOptions *rafter_cli_import_get(const RafterCliImport *import);
