/* The .rafter reader. */
#include "import/fuzz/harness.h"
#include "model/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_malloc0(size + 1);
    GError *error = NULL;

    if (size > 0)
        memcpy(text, data, size);
    RafterProfile *profile = rafter_profile_parse(text, size, "input", NULL, &error);
    harness_check_outcome(profile, error);
    return 0;
}
