#include "import/fuzz/harness.h"

#include "model/analysis.h"
#include "model/file.h"

void harness_check_outcome(RafterProfile *profile, GError *error)
{
    g_assert_true((profile == NULL) != (error == NULL));
    if (error != NULL) {
        g_assert_cmpstr(error->message, !=, "");
        g_error_free(error);
        return;
    }

    rafter_analysis_free(rafter_analysis_new(profile, RAFTER_BY_LOOP));
    rafter_analysis_free(rafter_analysis_new(profile, RAFTER_BY_FUNCTION));

    g_autoptr(GBytes) saved = rafter_profile_serialize(profile);
    g_autofree char *text = g_strndup(g_bytes_get_data(saved, NULL), g_bytes_get_size(saved));
    g_autoptr(RafterProfile) loaded = rafter_profile_parse(text, g_bytes_get_size(saved), "saved", NULL, &error);
    g_assert_no_error(error);

    g_autoptr(GBytes) saved_again = rafter_profile_serialize(loaded);
    g_assert_true(g_bytes_equal(saved, saved_again));
    rafter_profile_free(profile);
}
