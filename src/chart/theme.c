#include "chart/theme.h"

#define RGBA(hex, alpha)                                                                                               \
    {                                                                                                                  \
        ((hex) >> 16) / 255.0, (((hex) >> 8) & 0xff) / 255.0, ((hex) % 0x100) / 255.0, alpha                           \
    }
#define RGB(hex) RGBA(hex, 1)

/* The levels have the blue, bluish green, reddish purple and vermilion of Okabe and Ito's colour-blind-safe palette,
 * darkened or lightened until they can be read as text on the ground. */
static const RafterTheme light_theme = {
    .ground = RGB(0xffffff),
    .ink = RGB(0x22252b),
    .dim_ink = RGB(0x646a73),
    .frame = RGB(0xaeb3bb),
    .grid = RGBA(0x22252b, 0.08),
    .accent = RGB(0x1c71d8),
    .alarm = RGB(0xa51d2d),
    .compute_roof = RGB(0x3a404a),
    .levels = {RGB(0x0072b2), RGB(0x008561), RGB(0xb04f88), RGB(0x6f58c9), RGB(0xc45500), RGB(0x8a6d00), RGB(0x646a73)},
    .weights = {RGB(0xe5343a), RGB(0xf8c630), RGB(0x7cc796)},
    .zones = {RGBA(0x3584e4, 0.085), RGBA(0x8f6fd0, 0.06), RGBA(0xf0a020, 0.085)},
};

static const RafterTheme dark_theme = {
    .ground = RGB(0x1e1e1e),
    .ink = RGB(0xf0f0f2),
    .dim_ink = RGB(0xa6a9b0),
    .frame = RGB(0x5c5f66),
    .grid = RGBA(0xffffff, 0.075),
    .accent = RGB(0x78aeed),
    .alarm = RGB(0xff8f84),
    .compute_roof = RGB(0xd6d9df),
    .levels = {RGB(0x56b4e9), RGB(0x2cc79b), RGB(0xe096c0), RGB(0xaa9cf0), RGB(0xf5954a), RGB(0xd9c54a), RGB(0xa6a9b0)},
    .weights = {RGB(0xf6524f), RGB(0xf8cf4a), RGB(0x62b582)},
    .zones = {RGBA(0x62a0ea, 0.10), RGBA(0xb0a8d0, 0.055), RGBA(0xf5b050, 0.07)},
};

const RafterTheme *rafter_theme_get(gboolean dark)
{
    return dark ? &dark_theme : &light_theme;
}

RafterColour rafter_colour_fade(RafterColour colour, double opacity)
{
    colour.alpha *= opacity;
    return colour;
}

RafterColour rafter_colour_mix(RafterColour a, RafterColour b, double fraction)
{
    return (RafterColour){a.red + (b.red - a.red) * fraction, a.green + (b.green - a.green) * fraction,
                          a.blue + (b.blue - a.blue) * fraction, a.alpha + (b.alpha - a.alpha) * fraction};
}
