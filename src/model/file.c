#include "model/file.h"

RafterProfile *rafter_profile_load(const char *path, GCancellable *cancellable, GError **error)
{
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "%s: reading profiles is not implemented", path);
    return NULL;
}

gboolean rafter_profile_save(const RafterProfile *profile, const char *path, GError **error)
{
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "%s: writing profiles is not implemented", path);
    return FALSE;
}
