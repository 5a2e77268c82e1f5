#include "app/source-view.h"

/* Both are translucent, to suit light and dark grounds. */
#define NUMBER_COLOUR "rgba(128, 128, 128, 0.95)"
#define MARK_COLOUR "rgba(53, 132, 228, 0.25)"

#define MARK_FROM_TOP 0.2

static void ensure_tags(GtkTextBuffer *buffer)
{
    GtkTextIter start;
    if (gtk_text_buffer_get_mark(buffer, "loop"))
        return;
    gtk_text_buffer_get_start_iter(buffer, &start);
    gtk_text_buffer_create_mark(buffer, "loop", &start, TRUE);
    gtk_text_buffer_create_tag(buffer, "number", "foreground", NUMBER_COLOUR, NULL);
    gtk_text_buffer_create_tag(buffer, "loop", "paragraph-background", MARK_COLOUR, "weight", PANGO_WEIGHT_BOLD, NULL);
}

static void mark_line(GtkTextView *view, int index)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(view);
    GtkTextIter start, end;
    gtk_text_buffer_get_iter_at_line(buffer, &start, index);
    end = start;
    gtk_text_iter_forward_line(&end);
    gtk_text_buffer_apply_tag_by_name(buffer, "loop", &start, &end);
    gtk_text_buffer_move_mark_by_name(buffer, "loop", &start);
    gtk_text_buffer_place_cursor(buffer, &start);
}

void rafter_source_view_show(GtkTextView *view, const RafterExcerpt *excerpt, guint line)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(view);
    ensure_tags(buffer);
    gtk_text_buffer_set_text(buffer, "", 0);
    if (!excerpt || excerpt->lines->len == 0)
        return;

    g_autofree char *last = g_strdup_printf("%u", excerpt->first_line + excerpt->lines->len - 1);
    GtkTextIter end;
    gtk_text_buffer_get_end_iter(buffer, &end);
    for (guint i = 0; i < excerpt->lines->len; i++) {
        g_autofree char *number =
            g_strdup_printf("%s%*u  ", i > 0 ? "\n" : "", (int)strlen(last), excerpt->first_line + i);
        gtk_text_buffer_insert_with_tags_by_name(buffer, &end, number, -1, "number", NULL);
        gtk_text_buffer_insert(buffer, &end, excerpt->lines->pdata[i], -1);
    }

    if (line >= excerpt->first_line)
        mark_line(view, (int)(line - excerpt->first_line));
    gtk_text_view_scroll_to_mark(view, gtk_text_buffer_get_mark(buffer, "loop"), 0, TRUE, 1, MARK_FROM_TOP);
}
