/* Roofs of which a file gives only a name and a value, as those of Intel Advisor, ERT and NERSC do. */
#pragma once

#include "import/reader.h"

/* Adds a roof with what the words of its name say: "DP Vector FMA Peak", "FP32 Scalar GFLOPs", "HBM". */
RafterRoof *rafter_named_roof_add(RafterReader *reader, RafterRoofKind kind, RafterSlice name, RafterFigure value);
