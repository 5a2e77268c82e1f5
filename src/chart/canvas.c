#include "chart/canvas.h"

#include "chart/stamps.h"

#include <math.h>
#include <pango/pangocairo.h>
#include <string.h>

/* From the middle of a line down to its baseline, as a fraction of the font's size: half the height of a digit. */
#define BASELINE_DROP 0.34

/* Slopes that differ by less, in radians, share a stamp. */
#define ANGLE_STEP (G_PI / 4096)

/* The key of a text's stamp. */
typedef struct {
    RafterColour colour;
    double angle;
    RafterFont font;
    RafterAlign align;
    char text[];
} Inscription;

void rafter_canvas_set_colour(RafterCanvas *canvas, RafterColour colour)
{
    cairo_set_source_rgba(canvas->cr, colour.red, colour.green, colour.blue, colour.alpha);
}

void rafter_canvas_line(RafterCanvas *canvas, RafterSegment segment, RafterColour colour, double width)
{
    rafter_canvas_set_colour(canvas, colour);
    cairo_set_line_width(canvas->cr, width);
    cairo_move_to(canvas->cr, segment.from.x, segment.from.y);
    cairo_line_to(canvas->cr, segment.to.x, segment.to.y);
    cairo_stroke(canvas->cr);
}

void rafter_canvas_paint(RafterCanvas *canvas, RafterColour fill, RafterColour outline, double width)
{
    rafter_canvas_set_colour(canvas, fill);
    cairo_fill_preserve(canvas->cr);
    rafter_canvas_set_colour(canvas, outline);
    cairo_set_line_width(canvas->cr, width);
    cairo_stroke(canvas->cr);
}

void rafter_canvas_rect(RafterCanvas *canvas, RafterRect rect)
{
    cairo_rectangle(canvas->cr, rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top);
}

void rafter_canvas_rounded_box(RafterCanvas *canvas, const RafterBox *box, double radius)
{
    cairo_t *cr = canvas->cr;
    double x = box->width / 2 - radius, y = box->height / 2 - radius;
    cairo_save(cr);
    cairo_translate(cr, box->centre.x, box->centre.y);
    cairo_rotate(cr, box->angle);
    cairo_new_sub_path(cr);
    cairo_arc(cr, x, y, radius, 0, G_PI_2);
    cairo_arc(cr, -x, y, radius, G_PI_2, G_PI);
    cairo_arc(cr, -x, -y, radius, G_PI, 3 * G_PI_2);
    cairo_arc(cr, x, -y, radius, 3 * G_PI_2, 2 * G_PI);
    cairo_close_path(cr);
    cairo_restore(cr);
}

static void append_number(GString *svg, const char *before, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(svg, before);
    g_string_append(svg, g_ascii_formatd(digits, sizeof digits, "%.2f", value));
}

/* XML has no way to write U+FFFE and U+FFFF, which are valid UTF-8. */
static char *escape_for_xml(const char *text)
{
    g_autoptr(GString) allowed = g_string_new(text);
    g_string_replace(allowed, "\xef\xbf\xbe", "\uFFFD", 0);
    g_string_replace(allowed, "\xef\xbf\xbf", "\uFFFD", 0);
    return g_markup_escape_text(allowed->str, -1);
}

static void append_svg_text(RafterCanvas *canvas, const RafterText *text, RafterPoint baseline)
{
    static const char *const anchors[] = {"start", "middle", "end"};
    GString *svg = canvas->svg_text;

    append_number(svg, "<text x=\"", baseline.x);
    append_number(svg, "\" y=\"", baseline.y);
    if (text->angle != 0) {
        append_number(svg, "\" transform=\"rotate(", text->angle * 180 / G_PI);
        append_number(svg, " ", baseline.x);
        append_number(svg, " ", baseline.y);
        g_string_append_c(svg, ')');
    }
    if (rafter_font_is_bold(text->font))
        g_string_append(svg, "\" font-weight=\"bold");

    g_autofree char *escaped = escape_for_xml(text->text);
    g_string_append_printf(svg, "\" font-size=\"%ld\" text-anchor=\"%s\" fill=\"#%02lx%02lx%02lx\">%s</text>\n",
                           lround(rafter_fonts_size(canvas->fonts, text->font)), anchors[text->align],
                           lround(text->colour.red * 255), lround(text->colour.green * 255),
                           lround(text->colour.blue * 255), escaped);
}

static void show_text(RafterCanvas *canvas, const RafterText *text, RafterPoint baseline)
{
    double width = rafter_fonts_width(canvas->fonts, text->font, text->text);
    RafterPoint start = rafter_point_move(baseline, text->angle, -width * text->align / 2);
    PangoLayout *layout = rafter_fonts_shape(canvas->fonts, text->font, text->text);

    cairo_save(canvas->cr);
    rafter_canvas_set_colour(canvas, text->colour);
    cairo_translate(canvas->cr, start.x, start.y);
    cairo_rotate(canvas->cr, text->angle);
    cairo_move_to(canvas->cr, 0, 0);

    /* Cairo before 1.18 puts each glyph of an image on a whole pixel, which makes small and slanted text wobble. */
    if (cairo_surface_get_type(cairo_get_target(canvas->cr)) != CAIRO_SURFACE_TYPE_PDF) {
        pango_cairo_layout_line_path(canvas->cr, pango_layout_get_line_readonly(layout, 0));
        cairo_fill(canvas->cr);
    } else {
        pango_cairo_show_layout_line(canvas->cr, pango_layout_get_line_readonly(layout, 0));
        cairo_new_path(canvas->cr);
    }
    cairo_restore(canvas->cr);
}

static void show_inscription(RafterCanvas *canvas, RafterPoint baseline, gconstpointer key)
{
    const Inscription *words = key;
    show_text(canvas, &(RafterText){words->text, words->font, words->colour, baseline, words->align, words->angle},
              baseline);
}

/* Around the point on the baseline that the text is aligned to. */
static RafterRect extent_of(RafterCanvas *canvas, const RafterText *text)
{
    PangoRectangle ink, logical;
    PangoLayout *layout = rafter_fonts_shape(canvas->fonts, text->font, text->text);
    pango_layout_line_get_extents(pango_layout_get_line_readonly(layout, 0), &ink, &logical);

    RafterRect extent = {0};
    for (int corner = 0; corner < 4; corner++) {
        double along = pango_units_to_double(ink.x + corner % 2 * ink.width - logical.width * (int)text->align / 2);
        double across = pango_units_to_double(ink.y + corner / 2 * ink.height);
        RafterPoint at =
            rafter_point_move(rafter_point_move((RafterPoint){0}, text->angle, along), text->angle + G_PI_2, across);
        extent = (RafterRect){fmin(extent.left, at.x - 1), fmin(extent.top, at.y - 1), fmax(extent.right, at.x + 1),
                              fmax(extent.bottom, at.y + 1)};
    }
    return extent;
}

static void stamp_text(RafterSheet *sheet, const RafterText *text, RafterPoint baseline)
{
    gsize length = strlen(text->text) + 1, size = sizeof(Inscription) + length;
    g_autofree Inscription *key = g_malloc(size);
    *key = (Inscription){text->colour, round(text->angle / ANGLE_STEP) * ANGLE_STEP, text->font, text->align};
    memcpy(key->text, text->text, length);

    /* On whole pixels, text that moves keeps its look and needs one picture. */
    baseline =
        (RafterPoint){round(baseline.x * sheet->scale) / sheet->scale, round(baseline.y * sheet->scale) / sheet->scale};
    rafter_sheet_print(sheet, rafter_sheet_find(sheet, show_inscription, key, size, extent_of(sheet->canvas, text)),
                       baseline);
}

void rafter_canvas_text(RafterCanvas *canvas, const RafterText *text)
{
    double drop = BASELINE_DROP * rafter_fonts_size(canvas->fonts, text->font);
    RafterPoint baseline = rafter_point_move(text->anchor, text->angle + G_PI_2, drop);
    if (text->angle == 0)
        baseline.y = round(baseline.y);

    RafterSheet sheet;
    if (canvas->svg_text) {
        append_svg_text(canvas, text, baseline);
    } else if (rafter_sheet_open(&sheet, canvas)) {
        stamp_text(&sheet, text, baseline);
        rafter_sheet_close(&sheet);
    } else {
        show_text(canvas, text, baseline);
    }
}
