/* Several files, with a form feed between them: the formats that read files together, and the joining. */
#include "import/fuzz/harness.h"
#include "import/import.h"

#include <sys/mman.h>
#include <unistd.h>

#define MOST_FILES 4

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    RafterSlice rest = {(const char *)data, size};
    int descriptors[MOST_FILES];
    char *paths[MOST_FILES + 1] = {NULL};
    int count = 0;

    for (gboolean more = TRUE; more && count < MOST_FILES; count++) {
        RafterSlice file = rest;

        more = rafter_slice_cut(rest, "\f", &file, &rest);
        descriptors[count] = memfd_create("input", MFD_CLOEXEC);
        g_assert_cmpint(write(descriptors[count], file.data, file.length), ==, file.length);
        paths[count] = g_strdup_printf("/proc/self/fd/%d", descriptors[count]);
    }

    GError *error = NULL;
    RafterProfile *profile = rafter_import((const char *const *)paths, NULL, NULL, &error);
    harness_check_outcome(profile, error);
    for (int i = 0; i < count; i++) {
        close(descriptors[i]);
        g_free(paths[i]);
    }
    return 0;
}
