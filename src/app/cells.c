/* GTK keeps widgets for 200 rows, and maps only those in view. A cell gets its text when it is mapped, so that a jump
 * of the scroll bar makes a screenful of text and not all 200 rows'. Unlike a label's, an inscription's size does not
 * depend on its text, so the columns keep still and nothing is measured again. */
#include "app/cells.h"

#include "chart/dot.h"
#include "chart/symbols.h"
#include "model/text.h"

#include <adwaita.h>
#include <math.h>

#define SWATCH_SIZE 16
#define SWATCH_ROOM 22

#define RAFTER_TYPE_CELL_VIEW (rafter_cell_view_get_type())
G_DECLARE_FINAL_TYPE(RafterCellView, rafter_cell_view, RAFTER, CELL_VIEW, GtkWidget)

struct _RafterCellView {
    GtkWidget parent_instance;
    const RafterColumn *column;
    RafterRowList *rows;
    GtkListItem *item; /* A weak pointer. */
    GtkWidget *label;
    const char *style;
    gboolean is_filled;
};

G_DEFINE_FINAL_TYPE(RafterCellView, rafter_cell_view, GTK_TYPE_WIDGET)

/* Its row is NULL while it has none. */
static RafterCell cell_of(RafterCellView *self)
{
    const RafterListing *listing = rafter_row_list_get_listing(self->rows);
    RafterRow *row = self->item ? gtk_list_item_get_item(self->item) : NULL;
    return row && listing ? (RafterCell){listing->context, rafter_row_get_verdict(row)} : (RafterCell){0};
}

static void set_style(RafterCellView *self, const char *style)
{
    if (g_strcmp0(style, self->style) == 0)
        return;
    if (self->style)
        gtk_widget_remove_css_class(self->label, self->style);
    if (style)
        gtk_widget_add_css_class(self->label, style);
    self->style = style;
}

static void fill(RafterCellView *self)
{
    const RafterColumn *column = self->column;
    RafterCell cell = cell_of(self);
    if (self->is_filled || !cell.row)
        return;
    self->is_filled = TRUE;

    g_autofree char *text = rafter_column_text(column, cell);
    const char *placeholder = column == &rafter_columns[RAFTER_COLUMN_NOTE] ? "" : RAFTER_TEXT_UNKNOWN;
    const char *style = column->style ? column->style(cell) : NULL;
    gtk_inscription_set_text(GTK_INSCRIPTION(self->label), text ? text : placeholder);
    set_style(self, text ? style : "dim-label");
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void refill(RafterCellView *self)
{
    self->is_filled = FALSE;
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        fill(self);
}

static void rafter_cell_view_map(GtkWidget *widget)
{
    fill(RAFTER_CELL_VIEW(widget));
    GTK_WIDGET_CLASS(rafter_cell_view_parent_class)->map(widget);
}

static int swatch_room(RafterCellView *self)
{
    return self->column == &rafter_columns[RAFTER_COLUMN_NAME] ? SWATCH_ROOM : 0;
}

static void rafter_cell_view_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                                     int *natural, int *minimum_baseline, int *natural_baseline)
{
    RafterCellView *self = RAFTER_CELL_VIEW(widget);
    gtk_widget_measure(self->label, orientation, -1, minimum, natural, NULL, NULL);
    if (orientation == GTK_ORIENTATION_VERTICAL)
        return;
    *natural += swatch_room(self);
    *minimum += swatch_room(self);
}

static void rafter_cell_view_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    RafterCellView *self = RAFTER_CELL_VIEW(widget);
    int room = swatch_room(self), left = gtk_widget_get_direction(widget) == GTK_TEXT_DIR_RTL ? 0 : room;
    gtk_widget_size_allocate(self->label, &(GtkAllocation){left, 0, width - room, height}, -1);
}

/* The row's dot, as on the chart. */
static void draw_swatch(GtkWidget *widget, GtkSnapshot *snapshot, RafterCell cell)
{
    g_autofree char *no_dot = rafter_row_explain_no_dot(cell.row, cell.context->levels);
    if (no_dot)
        return;

    int left = gtk_widget_get_direction(widget) == GTK_TEXT_DIR_RTL ? gtk_widget_get_width(widget) - SWATCH_SIZE : 0;
    int height = gtk_widget_get_height(widget);
    const RafterTheme *theme = rafter_theme_get(adw_style_manager_get_dark(adw_style_manager_get_default()));
    cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(left, 0, SWATCH_SIZE, height));
    rafter_symbol_dot(&(RafterCanvas){cr}, theme, (RafterPoint){left + SWATCH_SIZE / 2.0, height / 2.0},
                      fmin(rafter_looks_of_row(cell.context->looks, cell.row).radius, SWATCH_SIZE / 2.0 - 1.5),
                      rafter_looks_colour_of_row(cell.context->looks, theme, cell.row), FALSE);
    cairo_destroy(cr);
}

static void rafter_cell_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    RafterCellView *self = RAFTER_CELL_VIEW(widget);
    RafterCell cell = cell_of(self);
    if (cell.row && swatch_room(self) > 0)
        draw_swatch(widget, snapshot, cell);
    gtk_widget_snapshot_child(widget, self->label, snapshot);
}

/* Says what the cell leaves out, and nothing if it shows all. */
static gboolean rafter_cell_view_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                               GtkTooltip *tooltip)
{
    RafterCellView *self = RAFTER_CELL_VIEW(widget);
    RafterCell cell = cell_of(self);
    g_autofree char *more = cell.row && self->column->more ? self->column->more(cell) : NULL;
    const char *text = gtk_inscription_get_text(GTK_INSCRIPTION(self->label));
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(self->label, text);
    int width = 0;
    pango_layout_get_pixel_size(layout, &width, NULL);
    gtk_tooltip_set_text(tooltip, more ? more : text);
    return more || width > gtk_widget_get_width(self->label);
}

static void rafter_cell_view_dispose(GObject *object)
{
    RafterCellView *self = RAFTER_CELL_VIEW(object);
    g_clear_pointer(&self->label, gtk_widget_unparent);
    g_clear_weak_pointer(&self->item);
    g_clear_object(&self->rows);
    G_OBJECT_CLASS(rafter_cell_view_parent_class)->dispose(object);
}

static void rafter_cell_view_class_init(RafterCellViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rafter_cell_view_dispose;
    widget_class->map = rafter_cell_view_map;
    widget_class->measure = rafter_cell_view_measure;
    widget_class->size_allocate = rafter_cell_view_size_allocate;
    widget_class->snapshot = rafter_cell_view_snapshot;
    widget_class->query_tooltip = rafter_cell_view_query_tooltip;
}

static void rafter_cell_view_init(RafterCellView *self)
{
    self->label = gtk_inscription_new("");
    gtk_widget_set_parent(self->label, GTK_WIDGET(self));
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

/* A place keeps its line, and a name what tells it from its namesakes. */
static GtkInscriptionOverflow overflow_of(const RafterColumn *column)
{
    if (column == &rafter_columns[RAFTER_COLUMN_SOURCE])
        return GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START;
    return column == &rafter_columns[RAFTER_COLUMN_NAME] ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE
                                                         : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END;
}

static void on_setup(GtkSignalListItemFactory *factory, GtkListItem *item, const RafterColumn *column)
{
    RafterCellView *self = g_object_new(RAFTER_TYPE_CELL_VIEW, NULL);
    self->column = column;
    self->rows = g_object_ref(g_object_get_data(G_OBJECT(factory), "rows"));
    g_set_weak_pointer(&self->item, item);
    g_signal_connect_object(self->rows, "restyled", G_CALLBACK(refill), self, G_CONNECT_SWAPPED);

    GtkInscription *label = GTK_INSCRIPTION(self->label);
    gtk_inscription_set_text_overflow(label, overflow_of(column));
    gtk_inscription_set_min_chars(label, column->characters);
    gtk_inscription_set_nat_chars(label, column->most_characters);
    gtk_inscription_set_xalign(label, column->figure ? 1 : 0);
    if (column->figure)
        gtk_widget_add_css_class(self->label, "numeric");
    gtk_list_item_set_child(item, GTK_WIDGET(self));

    /* In GTK 4.8 both the cell and its row would act on a click, and a Ctrl+click would undo itself. */
    gtk_list_item_set_selectable(item, FALSE);
}

static void on_bind(GtkSignalListItemFactory *factory, GtkListItem *item)
{
    refill(RAFTER_CELL_VIEW(gtk_list_item_get_child(item)));
}

GtkListItemFactory *rafter_cells_factory_new(const RafterColumn *column, RafterRowList *rows)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_object_set_data_full(G_OBJECT(factory), "rows", g_object_ref(rows), g_object_unref);
    g_signal_connect(factory, "setup", G_CALLBACK(on_setup), (gpointer)column);
    g_signal_connect(factory, "bind", G_CALLBACK(on_bind), NULL);
    return factory;
}

guint rafter_cells_find_position(GtkWidget *widget)
{
    while (widget && !g_str_equal(gtk_widget_get_css_name(widget), "row"))
        widget = gtk_widget_get_parent(widget);
    while (widget && !RAFTER_IS_CELL_VIEW(widget))
        widget = gtk_widget_get_first_child(widget);
    GtkListItem *item = widget ? RAFTER_CELL_VIEW(widget)->item : NULL;
    return item ? gtk_list_item_get_position(item) : GTK_INVALID_LIST_POSITION;
}
