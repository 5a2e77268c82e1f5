#include "app/source-view.h"

/* Both are translucent, to suit light and dark grounds. */
#define NUMBER_COLOUR "rgba(128, 128, 128, 0.95)"
#define MARK_COLOUR "rgba(53, 132, 228, 0.25)"

#define MARK_FROM_TOP 0.2

/* The view learns its height and that of its lines only bit by bit, and its own scrolling does not wait for them. */
static gboolean scroll_to_loop(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    GtkTextView *view = GTK_TEXT_VIEW(widget);
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(view);
    GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(view));
    GtkTextIter loop;
    int top = 0;
    gtk_text_buffer_get_iter_at_mark(buffer, &loop, gtk_text_buffer_get_mark(buffer, "loop"));
    gtk_text_view_get_line_yrange(view, &loop, &top, NULL);
    gtk_adjustment_set_value(adjustment, top - MARK_FROM_TOP * gtk_adjustment_get_page_size(adjustment));
    return G_SOURCE_REMOVE;
}

static void queue_scroll(GtkTextView *view)
{
    gtk_widget_add_tick_callback(GTK_WIDGET(view), scroll_to_loop, NULL, NULL);
}

static void prepare(GtkTextView *view)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(view);
    GtkTextIter start;
    if (gtk_text_buffer_get_mark(buffer, "loop"))
        return;
    gtk_text_buffer_get_start_iter(buffer, &start);
    gtk_text_buffer_create_mark(buffer, "loop", &start, TRUE);
    gtk_text_buffer_create_tag(buffer, "number", "foreground", NUMBER_COLOUR, NULL);
    gtk_text_buffer_create_tag(buffer, "loop", "paragraph-background", MARK_COLOUR, "weight", PANGO_WEIGHT_BOLD, NULL);
    g_signal_connect_object(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(view)), "notify::upper",
                            G_CALLBACK(queue_scroll), view, G_CONNECT_SWAPPED);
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
    prepare(view);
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
    queue_scroll(view);
}
