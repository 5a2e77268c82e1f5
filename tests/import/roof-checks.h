/* What the tests of the benchmarks that give roofs share. */
#pragma once

#include "checks.h"

/* In GFLOP/s or GB/s. */
#define test_assert_roof(profile, name, threads, giga)                                                                 \
    test_assert_figure(test_roof(profile, name, threads)->value, (giga)*1e9, 1e-6)

#define test_assert_warns(profile, code) g_assert_nonnull(test_find_warning(profile, code))

/* The roof's first kernel of this name. There must be one. */
static inline const RafterRoofKernel *test_kernel(const RafterRoof *roof, const char *name)
{
    for (guint i = 0; i < roof->kernels->len; i++) {
        if (strcmp(g_array_index(roof->kernels, RafterRoofKernel, i).name, name) == 0)
            return &g_array_index(roof->kernels, RafterRoofKernel, i);
    }
    g_error("The roof %s has no kernel %s", roof->name, name);
}

static inline void test_assert_refused(const char *text, const char *words)
{
    g_autofree char *message = test_import_refusal(text, NULL);

    if (strstr(message, words) == NULL)
        g_error("Expected “%s” in: %s", words, message);
}

static inline RafterProfile *test_import_picked(const char *fixture, const char *pick)
{
    return test_import_fixtures(TEST_FILES(fixture), &(RafterImportOptions){.pick = pick});
}
