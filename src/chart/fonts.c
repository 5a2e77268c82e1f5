#include "chart/fonts.h"

#include <math.h>
#include <pango/pangocairo.h>

#define MOST_CACHED_LAYOUTS 512

struct RafterFonts {
    PangoContext *context;
    double size;
    PangoFontDescription *descriptions[RAFTER_N_FONTS];
    GHashTable *layouts[RAFTER_N_FONTS]; /* By text: every frame of a drag asks for the same few. */
};

static PangoContext *unhinted_context_new(void)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);

    pango_context_set_round_glyph_positions(context, FALSE);
    return context;
}

RafterFonts *rafter_fonts_new(const char *family, double size)
{
    RafterFonts *fonts = g_new0(RafterFonts, 1);
    fonts->context = unhinted_context_new();
    fonts->size = size;
    for (RafterFont font = 0; font < RAFTER_N_FONTS; font++) {
        PangoFontDescription *description = pango_font_description_new();
        pango_font_description_set_family(description, family);
        pango_font_description_set_absolute_size(description, rafter_fonts_size(fonts, font) * PANGO_SCALE);
        if (rafter_font_is_bold(font))
            pango_font_description_set_weight(description, PANGO_WEIGHT_BOLD);
        fonts->descriptions[font] = description;
        fonts->layouts[font] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    }
    return fonts;
}

void rafter_fonts_free(RafterFonts *fonts)
{
    for (RafterFont font = 0; font < RAFTER_N_FONTS; font++) {
        g_hash_table_unref(fonts->layouts[font]);
        pango_font_description_free(fonts->descriptions[font]);
    }
    g_object_unref(fonts->context);
    g_free(fonts);
}

double rafter_fonts_size(const RafterFonts *fonts, RafterFont font)
{
    static const double scales[RAFTER_N_FONTS] = {0.92, 1, 1, 1.2};
    return round(fonts->size * scales[font]);
}

double rafter_fonts_line_height(const RafterFonts *fonts, RafterFont font)
{
    return round(1.25 * rafter_fonts_size(fonts, font));
}

gboolean rafter_font_is_bold(RafterFont font)
{
    return font == RAFTER_FONT_BOLD || font == RAFTER_FONT_TITLE;
}

static PangoLayout *layout_new(const RafterFonts *fonts, RafterFont font, const char *text)
{
    PangoLayout *layout = pango_layout_new(fonts->context);
    pango_layout_set_font_description(layout, fonts->descriptions[font]);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_text(layout, text, -1);
    return layout;
}

PangoLayout *rafter_fonts_shape(RafterFonts *fonts, RafterFont font, const char *text)
{
    GHashTable *layouts = fonts->layouts[font];
    PangoLayout *layout = g_hash_table_lookup(layouts, text);
    if (layout)
        return layout;

    if (g_hash_table_size(layouts) >= MOST_CACHED_LAYOUTS)
        g_hash_table_remove_all(layouts);
    layout = layout_new(fonts, font, text);
    g_hash_table_insert(layouts, g_strdup(text), layout);
    return layout;
}

double rafter_fonts_width(RafterFonts *fonts, RafterFont font, const char *text)
{
    int width = 0;
    pango_layout_get_size(rafter_fonts_shape(fonts, font, text), &width, NULL);
    return pango_units_to_double(width);
}

GStrv rafter_fonts_wrap(RafterFonts *fonts, RafterFont font, const char *text, double width)
{
    g_autoptr(PangoLayout) layout = layout_new(fonts, font, text);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_width(layout, pango_units_from_double(fmax(width, 1)));

    int count = pango_layout_get_line_count(layout);
    GStrv lines = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++) {
        const PangoLayoutLine *line = pango_layout_get_line_readonly(layout, i);
        lines[i] = g_strchomp(g_strndup(text + line->start_index, line->length));
    }
    return lines;
}

char *rafter_fonts_ellipsize(RafterFonts *fonts, RafterFont font, const char *text, double width)
{
    if (rafter_fonts_width(fonts, font, text) <= width)
        return g_strdup(text);

    double room = fmax(width - rafter_fonts_width(fonts, font, "…"), 0);
    int index = 0;
    pango_layout_xy_to_index(rafter_fonts_shape(fonts, font, text), pango_units_from_double(room), 0, &index, NULL);
    return g_strdup_printf("%.*s…", index, text);
}
