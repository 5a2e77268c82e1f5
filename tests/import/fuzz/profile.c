/* The readers of profiles and of settings. */
#include "import/fuzz/harness.h"
#include "model/file.h"
#include "model/settings-file.h"

/* What is read can be saved, and read again. */
static void check_settings(const char *text, gsize size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RafterSettings) settings = rafter_settings_parse(text, size, "input", &error);

    g_assert_true((settings == NULL) != (error == NULL));
    if (settings == NULL)
        return;

    g_autoptr(GBytes) saved = rafter_settings_serialize(settings);
    g_autofree char *saved_text = g_strndup(g_bytes_get_data(saved, NULL), g_bytes_get_size(saved));
    g_autoptr(RafterSettings) loaded = rafter_settings_parse(saved_text, g_bytes_get_size(saved), "saved", &error);
    g_assert_no_error(error);

    g_autoptr(GBytes) saved_again = rafter_settings_serialize(loaded);
    g_assert_true(g_bytes_equal(saved, saved_again));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_malloc0(size + 1);
    GError *error = NULL;

    if (size > 0)
        memcpy(text, data, size);
    RafterProfile *profile = rafter_profile_parse(text, size, "input", NULL, &error);
    harness_check_outcome(profile, error);
    check_settings(text, size);
    return 0;
}
