#include "app/source-file.h"

#include "model/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_BYTES (16 * 1024 * 1024)
#define MOST_LINE_BYTES 400
#define MOST_PATH_BYTES 4096
#define LINES_BEFORE 100
#define LINES_AFTER 300
#define TAB_COLUMNS 4

void rafter_source_place_free(RafterSourcePlace *place)
{
    g_free(place->file);
    g_strfreev(place->folders);
    g_free(place->date);
    g_free(place);
}

void rafter_excerpt_free(RafterExcerpt *excerpt)
{
    g_free(excerpt->path);
    g_ptr_array_unref(excerpt->lines);
    g_free(excerpt->remark);
    g_free(excerpt);
}

/* A project that has moved keeps the ends of its paths, so ever shorter ones are tried in each folder. */
static char *find_file(const RafterSourcePlace *place, gboolean *moved)
{
    if (g_path_is_absolute(place->file) && g_file_test(place->file, G_FILE_TEST_IS_REGULAR))
        return g_strdup(place->file);

    g_autofree char *file = g_strdelimit(g_strndup(place->file, MOST_PATH_BYTES), "\\", '/');
    for (const char *end = file; end; end = *end != '\0' ? strchr(end + 1, '/') : NULL) {
        for (char **folder = place->folders; *folder; folder++) {
            g_autofree char *path = g_build_filename(*folder, end, NULL);
            *moved = *end == '/';
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
                return g_steal_pointer(&path);
        }
    }
    return NULL;
}

/* No more than its size, since the kernel's own files claim to be regular and may never end. */
static GString *read_start(const char *path, struct stat *status)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;

    gboolean regular = fstat(descriptor, status) == 0 && S_ISREG(status->st_mode);
    gsize size = regular ? MIN(status->st_size, MOST_BYTES) : 0, length = 0;
    GString *text = g_string_sized_new(size);
    for (gssize count = 1; length < size && count > 0; length += MAX(count, 0))
        count = read(descriptor, text->str + length, size - length);
    close(descriptor);
    return g_string_set_size(text, length);
}

static char *line_new(const char *start, const char *end)
{
    g_autoptr(GString) line = g_string_new(NULL);
    end -= end > start && end[-1] == '\r';
    for (; start < end && (line->len < MOST_LINE_BYTES || (line->len < MOST_LINE_BYTES + 3 && (*start & 0xC0) == 0x80));
         start++) {
        if (*start == '\t')
            g_string_append_printf(line, "%*s", (int)(TAB_COLUMNS - line->len % TAB_COLUMNS), "");
        else
            g_string_append_c(line, *start);
    }
    if (start < end)
        g_string_append(line, "…");
    return rafter_text_printable(line->str);
}

static void take_lines(RafterExcerpt *excerpt, const GString *text, guint line)
{
    excerpt->first_line = line > LINES_BEFORE ? line - LINES_BEFORE : 1;
    const char *start = text->str, *stop = text->str + text->len;
    for (guint number = 1; start < stop && number <= (guint64)line + LINES_AFTER; number++) {
        const char *end = memchr(start, '\n', stop - start);
        end = end ? end : stop;
        if (number >= excerpt->first_line)
            g_ptr_array_add(excerpt->lines, line_new(start, end));
        start = end + 1;
    }
}

static gboolean is_newer(const struct stat *status, const char *date)
{
    g_autoptr(GDateTime) recorded = date ? g_date_time_new_from_iso8601(date, NULL) : NULL;
    return recorded && status->st_mtime > g_date_time_to_unix(recorded);
}

/* Returns the remark. */
static char *read_lines(RafterExcerpt *excerpt, const RafterSourcePlace *place, gboolean moved)
{
    struct stat status = {0};
    g_autofree char *path = rafter_text_printable(excerpt->path);
    g_autoptr(GString) text = read_start(excerpt->path, &status);
    if (!text)
        return g_strdup_printf(_("“%s” cannot be read: %s."), path, g_strerror(errno));
    if (memchr(text->str, '\0', text->len))
        return g_strdup_printf(_("“%s” is not a text file."), path);

    take_lines(excerpt, text, place->line);
    if (excerpt->first_line + excerpt->lines->len <= MAX(place->line, 1)) {
        g_ptr_array_set_size(excerpt->lines, 0);
        if (status.st_size > MOST_BYTES)
            return g_strdup_printf(_("“%s” is too large to show."), path);
        return g_strdup_printf(_("“%s” has no line %u, so it is not the file that was built."), path,
                               MAX(place->line, 1));
    }
    if (is_newer(&status, place->date))
        return g_strdup(_("The file has changed since the recording, so its lines may have moved."));
    if (moved)
        return g_strdup_printf(_("Found in another folder, as “%s”. It may be another version."), path);
    return place->line == 0 ? g_strdup(_("Its line in this file is unknown.")) : NULL;
}

RafterExcerpt *rafter_excerpt_read(const RafterSourcePlace *place)
{
    gboolean moved = FALSE;
    g_autofree char *name = g_path_get_basename(place->file);
    g_autofree char *file = rafter_text_printable(name);
    RafterExcerpt *excerpt = g_new0(RafterExcerpt, 1);
    excerpt->lines = g_ptr_array_new_with_free_func(g_free);
    excerpt->path = find_file(place, &moved);
    excerpt->remark = excerpt->path
                          ? read_lines(excerpt, place, moved)
                          : g_strdup_printf(_("“%s” was not found. Put it beside the profile to see its lines."), file);
    return excerpt;
}
