#include "work.h"

double converge(long steps)
{
    double value = 0;
    for (long step = 0; step < steps; step++) /* [converge] */
        value = value * 0.5 + 2;
    return value;
}
