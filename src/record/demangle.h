/* From a linker's name to the one in the source. */
#pragma once

#include <glib.h>

/* Demangles C++, Rust and Fortran module names. Drops symbol versions and what compilers append to their clones of a
 * function, such as ".constprop.0" and the "._omp_fn.0" of an OpenMP region. */
char *rafter_demangle(const char *symbol);
