/* What the world can get wrong. Messages are translated, and name the file, the place and the remedy. */
#pragma once

#include <glib.h>

#define RAFTER_ERROR (rafter_error_quark())

typedef enum {
    RAFTER_ERROR_FAILED,
    RAFTER_ERROR_DAMAGED_FILE,
    RAFTER_ERROR_FOREIGN_FILE,
    RAFTER_ERROR_NEWER_FILE,
    RAFTER_ERROR_PROGRAM_NOT_FOUND,
    RAFTER_ERROR_PROGRAM_NOT_EXECUTABLE,
} RafterError;

GQuark rafter_error_quark(void);
