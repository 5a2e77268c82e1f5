/* What the tests of the formats share. */
#pragma once

#include "import/import.h"
#include "support/support.h"

#include <math.h>

#define TEST_FILES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The path of a file in tests/import/fixtures. */
char *test_fixture_path(const char *name);

/* The path of a real tool's file, such as "ncu/x.csv", in the samples beside the project. Without them it skips the
 * test and returns NULL. */
char *test_sample_path(const char *name);

/* Imports that must succeed, and whose result must survive saving and loading. `options` may be NULL. The one of
 * samples skips the test and returns NULL without them. */
RafterProfile *test_import_samples(const char *const *names, const RafterImportOptions *options);
RafterProfile *test_import_fixtures(const char *const *names, const RafterImportOptions *options);
RafterProfile *test_import_text(const char *text, const RafterImportOptions *options);

#define test_import_sample(...) test_import_samples(TEST_FILES(__VA_ARGS__), NULL)
#define test_import_fixture(...) test_import_fixtures(TEST_FILES(__VA_ARGS__), NULL)

/* The message with which the text must be refused. */
char *test_import_refusal(const char *text, const RafterImportOptions *options);

/* The first row of this name, or else with this in its name. There must be one. */
const RafterLoop *test_row(const RafterProfile *profile, const char *name);

/* The first roof of exactly this name and these threads, or NULL; test_roof() insists on one. */
const RafterRoof *test_find_roof(const RafterProfile *profile, const char *name, guint threads);
const RafterRoof *test_roof(const RafterProfile *profile, const char *name, guint threads);

/* A row's operations of one precision: on matrix units, or on all others. */
double test_operations(const RafterLoop *row, RafterPrecision precision, gboolean matrix);

/* The warning of this code on the profile or its machine, or NULL. */
const RafterWarning *test_find_warning(const RafterProfile *profile, const char *code);

void test_check_close(const char *place, const char *what, RafterFigure figure, double expected, double tolerance);

/* `tolerance` is relative. */
#define test_assert_figure(figure, expected, tolerance) test_check_close(G_STRLOC, #figure, figure, expected, tolerance)
#define test_assert_close(value, expected, tolerance)                                                                  \
    test_check_close(G_STRLOC, #value, rafter_figure_measured(value), expected, tolerance)
#define test_assert_unknown(figure) g_assert_false(rafter_figure_is_known(figure))

/* The paths of all files in tests/import/fixtures, sorted. */
GPtrArray *test_list_fixtures(void);

GBytes *test_read_bytes(const char *path);
GBytes *test_gzip(GBytes *bytes);
