/* The work and the least traffic of PyTorch's matrix products, from the shapes of their inputs. */
#include "import/formats/pytorch.h"

typedef struct {
    const char *name;
    gboolean has_addend; /* As its first input, before the two factors. */
    guint left_rank, right_rank;
    gboolean sums_batch;
    double result_bytes; /* Of one element; 0 for as many as a factor's. */
} Formula;

static const Formula formulas[] = {
    {"aten::mm", FALSE, 2, 2, FALSE, 0},
    {"aten::addmm", TRUE, 2, 2, FALSE, 0},
    {"aten::addmm_", TRUE, 2, 2, FALSE, 0},
    {"aten::_addmm_activation", TRUE, 2, 2, FALSE, 0},
    {"aten::bmm", FALSE, 3, 3, FALSE, 0},
    {"aten::baddbmm", TRUE, 3, 3, FALSE, 0},
    {"aten::baddbmm_", TRUE, 3, 3, FALSE, 0},
    {"aten::addbmm", TRUE, 3, 3, TRUE, 0},
    {"aten::mv", FALSE, 2, 1, FALSE, 0},
    {"aten::addmv", TRUE, 2, 1, FALSE, 0},
    {"aten::addmv_", TRUE, 2, 1, FALSE, 0},
    {"aten::dot", FALSE, 1, 1, FALSE, 0},
    {"aten::_int_mm", FALSE, 2, 2, FALSE, 4},
    {"aten::_scaled_mm", FALSE, 2, 2, FALSE, 2}, /* The result's type is an argument; it is nearly always 16 bits. */
};

typedef struct {
    const char *prefix;
    RafterPrecision precision;
    double bytes;
} Type;

static const Type types[] = {
    {"double", RAFTER_PRECISION_FP64, 8},     {"float", RAFTER_PRECISION_FP32, 4},
    {"c10::Half", RAFTER_PRECISION_FP16, 2},  {"c10::BFloat16", RAFTER_PRECISION_BF16, 2},
    {"c10::Float8", RAFTER_PRECISION_FP8, 1}, {"signed char", RAFTER_PRECISION_INT8, 1},
    {"int", RAFTER_PRECISION_INT32, 4},       {"long", RAFTER_PRECISION_INT64, 8},
};

static const Formula *find_formula(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(formulas); i++)
        if (strcmp(name, formulas[i].name) == 0)
            return &formulas[i];
    return NULL;
}

gboolean rafter_pytorch_is_product(const char *operator_name)
{
    return find_formula(operator_name) != NULL;
}

/* NULL for complex and packed types, whose work the formula would miscount. */
static const Type *find_type(const char *name)
{
    static const Type unstated = {"", RAFTER_PRECISION_UNKNOWN, 0};

    if (name == NULL)
        return &unstated;
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_has_prefix(name, types[i].prefix))
            return &types[i];
    return NULL;
}

static double elements(const RafterPytorchInput *input)
{
    double count = 1;

    for (guint i = 0; i < input->rank; i++)
        count *= input->sizes[i];
    return count;
}

void rafter_pytorch_model_product(const char *operator_name, const RafterPytorchInput *inputs, GStringChunk *strings,
                                  RafterPytorchProduct *product)
{
    const Formula *formula = find_formula(operator_name);

    if (formula == NULL)
        return;

    const RafterPytorchInput *left = &inputs[formula->has_addend ? 1 : 0], *right = left + 1;
    const Type *type = find_type(left->type);

    if (type == NULL || !left->known || !right->known || left->rank != formula->left_rank ||
        right->rank != formula->right_rank)
        return;

    double batch = left->rank == 3 ? left->sizes[0] : 1;
    double rows = left->rank > 1 ? left->sizes[left->rank - 2] : 1;
    double columns = right->rank > 1 ? right->sizes[right->rank - 1] : 1;
    double depth = left->sizes[left->rank - 1];

    if (depth != right->sizes[right->rank == 3 ? 1 : 0] || (right->rank == 3 && right->sizes[0] != batch))
        return;

    double addend = formula->has_addend && inputs[0].known ? elements(&inputs[0]) : 0;
    double result_bytes = formula->result_bytes > 0 && type->bytes > 0 ? formula->result_bytes : type->bytes;
    const char *precision = rafter_precision_name(type->precision);
    g_autoptr(GString) shape = g_string_new(NULL);

    if (left->rank == 3)
        g_string_printf(shape, "batch=%.0f ", batch);
    g_string_append_printf(shape, "M=%.0f N=%.0f K=%.0f", rows, columns, depth);
    if (precision != NULL)
        g_string_append_printf(shape, " %s", precision);

    product->operations = 2 * batch * rows * columns * depth;
    product->bytes_written = (formula->sums_batch ? 1 : batch) * rows * columns * result_bytes;
    product->bytes = (addend + elements(left) + elements(right)) * type->bytes + product->bytes_written;
    product->precision = type->precision;
    product->shape = g_string_chunk_insert_const(strings, shape->str);
}

RafterPytorchUnits rafter_pytorch_units_of(const char *kernel_name)
{
    /* The first that a name holds decides. */
    static const struct {
        const char *part;
        RafterPytorchUnits units;
    } signs[] = {
        {"sparse", PYTORCH_UNITS_SPARSE},         {"csrm", PYTORCH_UNITS_SPARSE},
        {"_MI4x", PYTORCH_UNITS_MATRIX_CORES},    {"_MI16x", PYTORCH_UNITS_MATRIX_CORES},
        {"_MI32x", PYTORCH_UNITS_MATRIX_CORES},   {"Cijk_A", PYTORCH_UNITS_VECTOR},
        {"ffma", PYTORCH_UNITS_VECTOR},           {"simt", PYTORCH_UNITS_VECTOR},
        {"gemv", PYTORCH_UNITS_VECTOR},           {"dot_kernel", PYTORCH_UNITS_VECTOR},
        {"tensorop", PYTORCH_UNITS_TENSOR_CORES}, {"xmma", PYTORCH_UNITS_TENSOR_CORES},
        {"nvjet", PYTORCH_UNITS_TENSOR_CORES},    {"884gemm", PYTORCH_UNITS_TENSOR_CORES},
        {"1688gemm", PYTORCH_UNITS_TENSOR_CORES}, {"16816gemm", PYTORCH_UNITS_TENSOR_CORES},
        {"sgemm", PYTORCH_UNITS_VECTOR},          {"hgemm", PYTORCH_UNITS_VECTOR},
        {"dgemm", PYTORCH_UNITS_VECTOR},          {"gemmSN", PYTORCH_UNITS_VECTOR},
        {"gemmk1", PYTORCH_UNITS_VECTOR},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strstr(kernel_name, signs[i].part) != NULL)
            return signs[i].units;
    return PYTORCH_UNITS_UNKNOWN;
}

void rafter_pytorch_add_product(RafterLoop *row, const RafterPytorchProduct *product, gboolean on_gpu,
                                RafterPytorchUnits units)
{
    RafterPrecision precision = product->precision;
    gboolean narrow = precision == RAFTER_PRECISION_FP16 || precision == RAFTER_PRECISION_BF16 ||
                      precision == RAFTER_PRECISION_FP8 || precision == RAFTER_PRECISION_INT8;
    gboolean matrix = units == PYTORCH_UNITS_UNKNOWN ? on_gpu && narrow : units != PYTORCH_UNITS_VECTOR;

    if (units == PYTORCH_UNITS_TENSOR_CORES && precision == RAFTER_PRECISION_FP32)
        precision = RAFTER_PRECISION_TF32;
    rafter_row_add_work(row, precision, matrix ? RAFTER_OPERATION_MATRIX : RAFTER_OPERATION_UNKNOWN, 0,
                        rafter_figure_estimated(product->operations));
    if (product->bytes > 0) {
        rafter_figure_accumulate(&row->counts.bytes[RAFTER_LEVEL_DRAM], rafter_figure_estimated(product->bytes));
        rafter_figure_accumulate(&row->counts.bytes_written[RAFTER_LEVEL_DRAM],
                                 rafter_figure_estimated(product->bytes_written));
    }
}
