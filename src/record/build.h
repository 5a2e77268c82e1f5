/* Tells whether two recordings ran the same machine code. */
#pragma once

#include "record/module.h"

/* A digest of the modules' files that does not depend on their names or order; NULL if none can be read. */
char *rafter_build_digest(const RafterModules *modules);
