#include "chart/view.h"

#include <math.h>

/* In decades. The least is 5 %, which four digits of a tick resolve. */
#define LEAST_SPAN 0.02
#define MOST_SPAN 24.0

static double span(RafterRange range)
{
    return range.high - range.low;
}

gboolean rafter_view_equal(const RafterView *a, const RafterView *b)
{
    return a->x.low == b->x.low && a->x.high == b->x.high && a->y.low == b->y.low && a->y.high == b->y.high;
}

gboolean rafter_view_contains(const RafterView *view, RafterPoint decades)
{
    return rafter_rect_contains((RafterRect){view->x.low, view->y.low, view->x.high, view->y.high}, decades);
}

RafterPoint rafter_view_project(const RafterView *view, RafterRect plot, RafterPoint decades)
{
    return (RafterPoint){plot.left + (decades.x - view->x.low) / span(view->x) * (plot.right - plot.left),
                         plot.bottom - (decades.y - view->y.low) / span(view->y) * (plot.bottom - plot.top)};
}

RafterPoint rafter_view_unproject(const RafterView *view, RafterRect plot, RafterPoint point)
{
    return (RafterPoint){view->x.low + (point.x - plot.left) / (plot.right - plot.left) * span(view->x),
                         view->y.low + (plot.bottom - point.y) / (plot.bottom - plot.top) * span(view->y)};
}

static RafterRange clamp_range(RafterRange range)
{
    double width = CLAMP(span(range), LEAST_SPAN, 2 * RAFTER_VIEW_LIMIT);
    if (width == span(range) && range.low >= -RAFTER_VIEW_LIMIT && range.high <= RAFTER_VIEW_LIMIT)
        return range;
    double low = CLAMP(range.low, -RAFTER_VIEW_LIMIT, RAFTER_VIEW_LIMIT - width);
    return (RafterRange){low, low + width};
}

RafterView rafter_view_clamp(const RafterView *view)
{
    return (RafterView){clamp_range(view->x), clamp_range(view->y)};
}

static RafterRange zoom_range(RafterRange range, double fixed, double factor)
{
    return (RafterRange){fixed + (range.low - fixed) / factor, fixed + (range.high - fixed) / factor};
}

RafterView rafter_view_zoom(const RafterView *view, RafterPoint fixed, double factor)
{
    /* Both axes stop together, so that the slope of the roofs does not change. */
    double least = fmin(fmax(span(view->x), span(view->y)) / MOST_SPAN, 1);
    double most = fmax(fmin(span(view->x), span(view->y)) / LEAST_SPAN, 1);
    factor = CLAMP(factor, least, most);
    return rafter_view_clamp(&(RafterView){zoom_range(view->x, fixed.x, factor), zoom_range(view->y, fixed.y, factor)});
}

RafterView rafter_view_pan(const RafterView *view, RafterRect plot, double dx, double dy)
{
    double x = -dx / (plot.right - plot.left) * span(view->x), y = dy / (plot.bottom - plot.top) * span(view->y);
    return rafter_view_clamp(&(RafterView){{view->x.low + x, view->x.high + x}, {view->y.low + y, view->y.high + y}});
}
