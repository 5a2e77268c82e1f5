#include "record/build.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    DIGEST_DIGITS = 16
};

/* The linker's build ID saves reading a library of gigabytes. NULL if the file is not ELF. */
static char *digest_elf(Elf *elf)
{
    const void *id = NULL;
    const gssize id_size = elf_kind(elf) == ELF_K_ELF ? dwelf_elf_gnu_build_id(elf, &id) : -1;
    size_t size = 0;

    if (id_size > 0)
        return g_compute_checksum_for_data(G_CHECKSUM_SHA1, id, id_size);

    const char *contents = id_size == 0 ? elf_rawfile(elf, &size) : NULL;
    return contents ? g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)contents, size) : NULL;
}

static char *digest_file(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return NULL;

    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    char *digest = elf ? digest_elf(elf) : NULL;
    elf_end(elf);
    close(fd);
    return digest;
}

static int compare_strings(gconstpointer first, gconstpointer second)
{
    return g_strcmp0(*(char *const *)first, *(char *const *)second);
}

char *rafter_build_digest(const RafterModules *modules)
{
    const GPtrArray *list = rafter_modules_list(modules);
    g_autoptr(GPtrArray) digests = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);

    elf_version(EV_CURRENT);
    for (guint i = 0; i < list->len; i++) {
        const RafterModule *module = list->pdata[i];
        char *digest = module->path ? digest_file(module->path) : NULL;

        if (digest)
            g_ptr_array_add(digests, digest);
    }
    g_ptr_array_sort(digests, compare_strings);
    for (guint i = 0; i < digests->len; i++)
        g_checksum_update(checksum, digests->pdata[i], -1);
    return digests->len > 0 ? g_strndup(g_checksum_get_string(checksum), DIGEST_DIGITS) : NULL;
}
