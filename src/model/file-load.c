/* Getting a profile's text from the disk or a pipe. */
#include "model/file.h"

#include "model/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <string.h>
#include <unistd.h>

#define CHUNK_BYTES (1 << 16)
#define MAX_GIGABYTES 2

#define UTF8_BYTE_ORDER_MARK "\xEF\xBB\xBF"

static gboolean is_utf16(const GString *text)
{
    return g_str_has_prefix(text->str, "\xFF\xFE") || g_str_has_prefix(text->str, "\xFE\xFF");
}

static gsize mark_length(const GString *text)
{
    return g_str_has_prefix(text->str, UTF8_BYTE_ORDER_MARK) ? strlen(UTF8_BYTE_ORDER_MARK) : 0;
}

static gboolean may_be_profile(const GString *text)
{
    const char *start = text->str + mark_length(text);

    start += strspn(start, " \t\r\n");
    return is_utf16(text) || *start == '{' || start == text->str + text->len;
}

static gboolean fail(const char *name, int code, GError **error)
{
    g_set_error(error, G_IO_ERROR, g_io_error_from_errno(code), _("Cannot read “%s”: %s."), name, g_strerror(code));
    return FALSE;
}

/* Stops early in what cannot be a profile: it may be a core dump, named by mistake. */
static gboolean read_all(int descriptor, const char *name, GString *text, GCancellable *cancellable, GError **error)
{
    gboolean looked = FALSE;

    while (!g_cancellable_set_error_if_cancelled(cancellable, error)) {
        char chunk[CHUNK_BYTES];
        ssize_t length = read(descriptor, chunk, sizeof chunk);
        if (length == 0)
            return TRUE;
        if (length < 0 && errno != EINTR)
            return fail(name, errno, error);

        g_string_append_len(text, chunk, MAX(length, 0));
        if (!looked && text->len >= CHUNK_BYTES) {
            if (!may_be_profile(text))
                return TRUE;
            looked = TRUE;
        }
        if ((double)text->len > MAX_GIGABYTES * 1e9) {
            g_set_error(error, RAFTER_ERROR, RAFTER_ERROR_FAILED,
                        _("“%s” is larger than %d GB, which is the most that a profile may be."), name, MAX_GIGABYTES);
            break;
        }
    }
    return FALSE;
}

static void convert_to_utf8(GString *text)
{
    gsize length = 0;
    g_autofree char *converted = g_convert(text->str, (gssize)text->len, "UTF-8", "UTF-16", NULL, &length, NULL);

    if (converted != NULL)
        g_string_append_len(g_string_truncate(text, 0), converted, (gssize)length);
}

GString *rafter_file_read_text(const char *path, GCancellable *cancellable, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    int descriptor = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0) {
        fail(name, errno, error);
        return NULL;
    }

    g_autoptr(GString) text = g_string_new(NULL);
    gboolean complete = read_all(descriptor, name, text, cancellable, error);
    close(descriptor);
    if (!complete)
        return NULL;

    if (is_utf16(text))
        convert_to_utf8(text);
    g_string_erase(text, 0, (gssize)mark_length(text));
    return g_steal_pointer(&text);
}

RafterProfile *rafter_profile_load(const char *path, GCancellable *cancellable, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    g_autoptr(GString) text = rafter_file_read_text(path, cancellable, error);

    return text != NULL ? rafter_profile_parse(text->str, text->len, name, cancellable, error) : NULL;
}
