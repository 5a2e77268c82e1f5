/* The names of GPU kernels, of which little says what a kernel does. */
#pragma once

#include <glib.h>

/* Without a return type, a code object's suffix, CUTLASS's wrapper and Tensile's tuning parameters. Of a mangled name,
 * the scopes and the function. Other names stay as they are. */
char *rafter_kernel_name_simplify(const char *name);

/* The first word of `name` that the fewest of `others` (ended by NULL) have; NULL if they all have all its words. */
char *rafter_kernel_name_distinguish(const char *name, const char *const *others);
