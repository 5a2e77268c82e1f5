#include "app/cells.h"

#include "chart/dot.h"
#include "chart/symbols.h"

#include <adwaita.h>
#include <math.h>

#define SWATCH_SIZE 16
#define COLUMN_KEY "rafter-column"

static gboolean has_swatch(const RafterColumn *column)
{
    return column == &rafter_columns[RAFTER_COLUMN_NAME];
}

/* The row's dot, as on the chart. */
static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer item)
{
    RafterRow *row = gtk_list_item_get_item(item);
    if (!row || rafter_row_get_verdict(row)->not_plotted)
        return;
    const RafterTheme *theme = rafter_theme_get(adw_style_manager_get_dark(adw_style_manager_get_default()));
    const RafterVerdict *verdict = rafter_row_get_verdict(row);
    rafter_symbol_dot(&(RafterCanvas){cr}, theme, (RafterPoint){width / 2.0, height / 2.0},
                      fmin(rafter_radius_of_row(verdict), SWATCH_SIZE / 2.0 - 1.5),
                      rafter_colour_of_row(theme, verdict), FALSE);
}

/* Says what the cell leaves out, and nothing if it shows all. */
static gboolean on_query_tooltip(GtkLabel *label, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip,
                                 GtkListItem *item)
{
    const RafterColumn *column = g_object_get_data(G_OBJECT(label), COLUMN_KEY);
    RafterRow *row = gtk_list_item_get_item(item);
    g_autofree char *more = row && column->more ? column->more(rafter_row_get_verdict(row)) : NULL;
    gtk_tooltip_set_text(tooltip, more ? more : gtk_label_get_text(label));
    return more || pango_layout_is_ellipsized(gtk_label_get_layout(label));
}

static void on_setup(GtkSignalListItemFactory *factory, GtkListItem *item, const RafterColumn *column)
{
    /* Equal least and natural widths keep the other columns still while the rows scroll. */
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "xalign", column->figure ? 1.0 : 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                     "width-chars", column->characters, "max-width-chars",
                     MAX(column->characters, column->most_characters), "hexpand", TRUE, "has-tooltip", TRUE, NULL);
    g_object_set_data(G_OBJECT(label), COLUMN_KEY, (gpointer)column);
    g_signal_connect_object(label, "query-tooltip", G_CALLBACK(on_query_tooltip), item, 0);
    if (column->figure)
        gtk_widget_add_css_class(label, "numeric");
    if (column == &rafter_columns[RAFTER_COLUMN_NAME] || column == &rafter_columns[RAFTER_COLUMN_SOURCE])
        gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_MIDDLE);

    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    if (has_swatch(column)) {
        GtkWidget *swatch = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_SIZE, NULL);
        gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch, item, NULL);
        gtk_box_append(GTK_BOX(box), swatch);
    }
    gtk_box_append(GTK_BOX(box), label);
    gtk_list_item_set_child(item, box);
}

static void set_style(GtkWidget *widget, const char *style, gboolean applies)
{
    if (applies)
        gtk_widget_add_css_class(widget, style);
    else
        gtk_widget_remove_css_class(widget, style);
}

static void on_bind(GtkSignalListItemFactory *factory, GtkListItem *item, const RafterColumn *column)
{
    RafterRow *row = gtk_list_item_get_item(item);
    const RafterVerdict *verdict = rafter_row_get_verdict(row);
    GtkWidget *box = gtk_list_item_get_child(item);
    GtkWidget *label = gtk_widget_get_last_child(box);
    g_autofree char *text = rafter_column_text(column, row);

    gboolean note = column == &rafter_columns[RAFTER_COLUMN_NOTE];
    gboolean alarming = note && (verdict->above_roof || (verdict->loop->warnings && verdict->loop->warnings->len > 0));
    const char *placeholder = note ? "" : "–";
    gtk_label_set_text(GTK_LABEL(label), text ? text : placeholder);
    set_style(label, "dim-label", !text || (note && !alarming) || column == &rafter_columns[RAFTER_COLUMN_SOURCE]);
    set_style(label, "error", alarming);
    if (has_swatch(column))
        gtk_widget_queue_draw(gtk_widget_get_first_child(box));
}

GtkListItemFactory *rafter_cells_factory_new(const RafterColumn *column)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect(factory, "setup", G_CALLBACK(on_setup), (gpointer)column);
    g_signal_connect(factory, "bind", G_CALLBACK(on_bind), (gpointer)column);
    return factory;
}
