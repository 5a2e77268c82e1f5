#include "model/loop.h"

RafterLoop *rafter_loop_new(RafterLoopKind kind)
{
    RafterLoop *loop = g_new0(RafterLoop, 1);

    loop->kind = kind;
    return loop;
}

void rafter_loop_free(RafterLoop *loop)
{
    if (loop == NULL)
        return;
    g_free(loop->id);
    g_free(loop->parent_id);
    g_free(loop->name);
    g_free(loop->function);
    g_free(loop->inlined_into);
    g_free(loop->file);
    g_free(loop->module);
    g_clear_pointer(&loop->mix, g_array_unref);
    g_clear_pointer(&loop->parts, g_array_unref);
    g_clear_pointer(&loop->warnings, g_ptr_array_unref);
    g_free(loop);
}

void rafter_loop_add_mix(RafterLoop *loop, const RafterMixEntry *entry)
{
    if (loop->mix == NULL)
        loop->mix = g_array_new(FALSE, TRUE, sizeof(RafterMixEntry));

    for (guint i = 0; i < loop->mix->len; i++) {
        RafterMixEntry *sum = &g_array_index(loop->mix, RafterMixEntry, i);

        if (sum->precision == entry->precision && sum->operation == entry->operation && sum->lanes == entry->lanes) {
            sum->instructions += entry->instructions;
            sum->operations += entry->operations;
            return;
        }
    }
    g_array_append_vals(loop->mix, entry, 1);
}

static void part_clear(gpointer data)
{
    RafterLoopPart *part = data;

    g_free(part->symbol);
}

RafterLoopPart *rafter_loop_add_part(RafterLoop *loop)
{
    if (loop->parts == NULL) {
        loop->parts = g_array_new(FALSE, TRUE, sizeof(RafterLoopPart));
        g_array_set_clear_func(loop->parts, part_clear);
    }
    g_array_set_size(loop->parts, loop->parts->len + 1);
    return &g_array_index(loop->parts, RafterLoopPart, loop->parts->len - 1);
}

void rafter_counts_accumulate(RafterCounts *sum, const RafterCounts *term)
{
    rafter_figure_accumulate(&sum->seconds, term->seconds);
    rafter_figure_accumulate(&sum->cpu_seconds, term->cpu_seconds);
    rafter_figure_accumulate(&sum->samples, term->samples);
    rafter_figure_accumulate(&sum->instructions, term->instructions);
    rafter_figure_accumulate(&sum->flops, term->flops);
    rafter_figure_accumulate(&sum->intops, term->intops);
    rafter_figure_accumulate(&sum->other_floating_point, term->other_floating_point);
    for (int level = 0; level < RAFTER_N_LEVELS; level++) {
        rafter_figure_accumulate(&sum->bytes[level], term->bytes[level]);
        rafter_figure_accumulate(&sum->bytes_written[level], term->bytes_written[level]);
    }
}

const char *rafter_loop_kind_name(RafterLoopKind kind)
{
    static const char *const names[RAFTER_N_LOOP_KINDS] = {"loop", "function", "kernel", "region"};

    g_return_val_if_fail(kind < RAFTER_N_LOOP_KINDS, NULL);
    return names[kind];
}
