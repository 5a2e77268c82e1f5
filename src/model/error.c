#include "model/error.h"

GQuark rafter_error_quark(void)
{
    return g_quark_from_static_string("rafter-error-quark");
}
