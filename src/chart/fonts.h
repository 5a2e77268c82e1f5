/* Shapes and measures text, with the same metrics on every kind of surface. */
#pragma once

#include <pango/pango.h>

typedef enum {
    RAFTER_FONT_SMALL,
    RAFTER_FONT_NORMAL,
    RAFTER_FONT_BOLD,
    RAFTER_FONT_TITLE,
    RAFTER_N_FONTS,
} RafterFont;

typedef struct RafterFonts RafterFonts;

/* `size` is that of the normal font, in the units of the surface. */
RafterFonts *rafter_fonts_new(const char *family, double size);
void rafter_fonts_free(RafterFonts *fonts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterFonts, rafter_fonts_free)

double rafter_fonts_size(const RafterFonts *fonts, RafterFont font);
double rafter_fonts_line_height(const RafterFonts *fonts, RafterFont font);
gboolean rafter_font_is_bold(RafterFont font);

/* One line of valid UTF-8. The layout holds until the next call. */
PangoLayout *rafter_fonts_shape(RafterFonts *fonts, RafterFont font, const char *text);
double rafter_fonts_width(RafterFonts *fonts, RafterFont font, const char *text);

/* The text broken into lines no wider than this. */
GStrv rafter_fonts_wrap(RafterFonts *fonts, RafterFont font, const char *text, double width);

/* The text, cut short with an ellipsis if it is wider than this. */
char *rafter_fonts_ellipsize(RafterFonts *fonts, RafterFont font, const char *text, double width);
