/* The arithmetic of each mnemonic. It is a table of our own, since Zydis has no such classes and its element counts
 * are those of the registers, not of the operation. */
#pragma once

#include "model/units.h"

#include <Zydis/Zydis.h>

typedef enum {
    RAFTER_SHAPE_NONE,
    RAFTER_SHAPE_PACKED,  /* One lane for each `lane_bits` of the vector. */
    RAFTER_SHAPE_SCALAR,  /* One lane. */
    RAFTER_SHAPE_GENERAL, /* One lane, whose precision is the operand size. */
    RAFTER_SHAPE_SIGN,    /* Packed, but only a way to write zero if both sources are one register. */
    RAFTER_SHAPE_DOT,     /* dpps and dppd: an immediate selects the terms. */
    RAFTER_SHAPE_UNKNOWN, /* It does arithmetic that we cannot count. */
} RafterShape;

typedef struct {
    RafterShape shape;
    RafterPrecision precision;
    RafterOperation operation;
    guint lane_bits;
    guint operations_per_lane;
} RafterArithmetic;

const RafterArithmetic *rafter_arithmetic_find(ZydisMnemonic mnemonic);
