#include "chart/symbols.h"

static RafterColour outline_of(const RafterTheme *theme, RafterColour colour)
{
    return rafter_colour_mix(colour, theme->ink, 0.45);
}

static void polygon(RafterCanvas *canvas, RafterPoint centre, guint corners, double radius, double angle)
{
    cairo_new_path(canvas->cr);
    for (guint i = 0; i < corners; i++) {
        RafterPoint corner = rafter_point_move(centre, angle + 2 * G_PI * i / corners, radius);
        cairo_line_to(canvas->cr, corner.x, corner.y);
    }
    cairo_close_path(canvas->cr);
}

RafterDisc rafter_disc(const RafterTheme *theme, double radius, RafterColour colour, gboolean hollow)
{
    if (hollow)
        return (RafterDisc){radius, CLAMP(radius / 2.5, 1.3, 2.5), 0, rafter_colour_fade(theme->ground, 0.85),
                            rafter_colour_mix(colour, theme->ink, 0.12)};
    return (RafterDisc){radius, 1, 0, rafter_colour_fade(colour, 0.92), outline_of(theme, colour)};
}

RafterDisc rafter_disc_fade(RafterDisc disc, double opacity)
{
    disc.fill.alpha *= opacity;
    disc.rim.alpha *= opacity;
    disc.ring.alpha *= opacity;
    disc.halo.alpha *= opacity;
    return disc;
}

static void circle(RafterCanvas *canvas, RafterPoint centre, double radius)
{
    cairo_new_path(canvas->cr);
    cairo_arc(canvas->cr, centre.x, centre.y, radius, 0, 2 * G_PI);
}

void rafter_symbol_disc(RafterCanvas *canvas, RafterPoint centre, const RafterDisc *disc)
{
    if (disc->ring_reach > 0) {
        circle(canvas, centre, disc->radius + 0.75 * disc->ring_reach);
        rafter_canvas_paint(canvas, disc->halo, disc->ring, disc->ring_reach / 2);
    }
    circle(canvas, centre, disc->radius);
    rafter_canvas_paint(canvas, disc->fill, disc->rim, disc->rim_width);
}

void rafter_symbol_dot(RafterCanvas *canvas, const RafterTheme *theme, RafterPoint centre, double radius,
                       RafterColour colour, gboolean hollow)
{
    RafterDisc disc = rafter_disc(theme, radius, colour, hollow);
    rafter_symbol_disc(canvas, centre, &disc);
}

void rafter_symbol_error_bar(RafterCanvas *canvas, RafterSegment bar, RafterColour colour)
{
    const double cap = 2.5;
    double across = rafter_segment_angle(bar) + G_PI_2;
    const RafterPoint ends[] = {bar.from, bar.to};

    for (guint i = 0; i < G_N_ELEMENTS(ends); i++) {
        RafterPoint from = rafter_point_move(ends[i], across, -cap), to = rafter_point_move(ends[i], across, cap);
        cairo_move_to(canvas->cr, from.x, from.y);
        cairo_line_to(canvas->cr, to.x, to.y);
    }
    rafter_canvas_line(canvas, bar, colour, 1);
}

void rafter_symbol_flag(RafterCanvas *canvas, const RafterTheme *theme, RafterPoint centre)
{
    double x = centre.x, y = centre.y;
    polygon(canvas, (RafterPoint){x, y + 1.5}, 3, 6.5, -G_PI_2);
    rafter_canvas_paint(canvas, theme->alarm, theme->alarm, 1.5);
    rafter_canvas_line(canvas, (RafterSegment){{x, y - 2.4}, {x, y + 1.6}}, theme->ground, 1.5);
    rafter_canvas_line(canvas, (RafterSegment){{x, y + 2.6}, {x, y + 4.1}}, theme->ground, 1.5);
}

void rafter_symbol_ridge(RafterCanvas *canvas, const RafterTheme *theme, RafterPoint centre, RafterColour colour)
{
    polygon(canvas, centre, 4, 5.5, 0);
    rafter_canvas_paint(canvas, colour, theme->ground, 1.25);
}

void rafter_symbol_arrowhead(RafterCanvas *canvas, const RafterTheme *theme, RafterPoint centre, double angle,
                             double size, RafterColour colour)
{
    const RafterPoint corners[] = {rafter_point_move(centre, angle, size), rafter_point_move(centre, angle + 2.3, size),
                                   rafter_point_move(centre, angle, -size / 4),
                                   rafter_point_move(centre, angle - 2.3, size)};
    cairo_new_path(canvas->cr);
    for (guint i = 0; i < G_N_ELEMENTS(corners); i++)
        cairo_line_to(canvas->cr, corners[i].x, corners[i].y);
    cairo_close_path(canvas->cr);
    rafter_canvas_paint(canvas, colour, outline_of(theme, colour), 1);
}
