/* One file of any format, with the unpacking before and the joining of its runs after. */
#include "import/fuzz/harness.h"
#include "import/import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* The length chooses among the options, so that a seed stays a plain file. */
    static const RafterGiven seconds = {RAFTER_GIVEN_SECONDS, .value = 2};
    static const RafterImportOptions options[8] = {
        {.decimal_mark = RAFTER_DECIMAL_COMMA, .pick = "2"},
        {.has_level = TRUE, .level = RAFTER_LEVEL_L2, .tensor_flops = 512, .threads = 3},
        {.given = &seconds, .n_given = 1},
    };
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    GError *error = NULL;
    RafterProfile *profile = rafter_import_bytes(bytes, "input", &options[size % G_N_ELEMENTS(options)], &error);

    harness_check_outcome(profile, error);
    return 0;
}
