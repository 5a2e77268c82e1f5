#include "model/figure.h"

#include <math.h>

static const struct {
    const char *name;
    int doubt; /* A derived figure has the origin of its most doubtful input. */
} origins[RAFTER_N_ORIGINS] = {
    [RAFTER_ORIGIN_MEASURED] = {"measured", 0},   [RAFTER_ORIGIN_IMPORTED] = {"imported", 1},
    [RAFTER_ORIGIN_DECLARED] = {"declared", 2},   [RAFTER_ORIGIN_SIMULATED] = {"simulated", 3},
    [RAFTER_ORIGIN_ESTIMATED] = {"estimated", 4}, [RAFTER_ORIGIN_UNKNOWN] = {NULL, 5},
};

const char *rafter_origin_name(RafterOrigin origin)
{
    g_return_val_if_fail(origin < RAFTER_N_ORIGINS, NULL);
    return origins[origin].name;
}

RafterOrigin rafter_origin_combine(RafterOrigin first, RafterOrigin second)
{
    return origins[first].doubt >= origins[second].doubt ? first : second;
}

void rafter_figure_accumulate(RafterFigure *sum, RafterFigure term)
{
    if (!rafter_figure_is_known(term))
        return;
    if (!rafter_figure_is_known(*sum)) {
        *sum = term;
        return;
    }
    sum->value += term.value;
    sum->spread = hypot(sum->spread, term.spread);
    sum->origin = rafter_origin_combine(sum->origin, term.origin);
}

RafterFigure rafter_figure_divide(RafterFigure dividend, RafterFigure divisor)
{
    RafterOrigin origin = rafter_origin_combine(dividend.origin, divisor.origin);
    if (origin == RAFTER_ORIGIN_UNKNOWN || divisor.value <= 0)
        return (RafterFigure){0};

    double value = dividend.value / divisor.value;
    double spread = hypot(dividend.spread, value * divisor.spread) / divisor.value;
    if (!isfinite(value) || !isfinite(spread))
        return (RafterFigure){0};
    return (RafterFigure){.value = value, .spread = spread, .origin = origin};
}

RafterFigure rafter_figure_scale(RafterFigure figure, double factor)
{
    figure.value *= factor;
    figure.spread *= factor;
    return figure;
}
