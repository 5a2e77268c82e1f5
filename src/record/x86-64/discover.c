#include "record/x86-64/discover.h"

#include "record/search.h"

enum {
    /* More would mostly translate code that never runs. These also keep a block's length within 16 bits. */
    MAX_INSTRUCTIONS = 1000,
    MAX_CHANGEABLE_INSTRUCTIONS = 200,
    WINDOW_BYTES = 4096,
    FLAGS_LOOKAHEAD = 24,
};

typedef struct {
    RafterDiscovery *discovery;
    const RafterCache *cache;
    RafterThread *thread;
    const RafterMapping *mapping;
    guint budget;
    GArray *targets; /* guint64 */

    guint64 window_start, window_end;
    guint8 window[WINDOW_BYTES];
} Search;

void rafter_discovery_free(RafterDiscovery *discovery)
{
    g_array_unref(discovery->instructions);
    g_array_unref(discovery->stretches);
    g_hash_table_unref(discovery->by_address);
    g_free(discovery);
}

RafterInstruction *rafter_discovery_find(const RafterDiscovery *discovery, guint64 address)
{
    const guint position = GPOINTER_TO_UINT(g_hash_table_lookup(discovery->by_address, GSIZE_TO_POINTER(address)));
    return position ? &g_array_index(discovery->instructions, RafterInstruction, position - 1) : NULL;
}

/* An instruction may run on into the next mapping, so the read does too where it can. */
static void decode_at(Search *search, guint64 address, RafterInstruction *instruction)
{
    if (address < search->window_start || address + ZYDIS_MAX_INSTRUCTION_LENGTH > search->window_end) {
        gsize size = WINDOW_BYTES;
        if (!rafter_thread_read(search->thread, address, search->window, size)) {
            size = WINDOW_BYTES - address % WINDOW_BYTES;
            if (!rafter_thread_read(search->thread, address, search->window, size))
                size = 0;
        }
        search->window_start = address;
        search->window_end = address + size;
    }
    rafter_decode(search->window + (address - search->window_start), search->window_end - address, address,
                  instruction);
}

static gboolean is_new(const Search *search, guint64 address)
{
    guint32 block;

    return address >= search->mapping->start && address < search->mapping->end &&
           search->discovery->instructions->len < search->budget &&
           !rafter_discovery_find(search->discovery, address) &&
           !rafter_cache_find_entry(search->cache, address, &block);
}

/* Notes where else the instruction leads, and returns whether control can reach the next one. */
static gboolean follow(Search *search, const RafterInstruction *instruction)
{
    const guint64 next = rafter_instruction_end(instruction);

    switch ((RafterInstructionKind)instruction->kind) {
    case RAFTER_INSTRUCTION_BRANCH:
    case RAFTER_INSTRUCTION_SHORT_BRANCH:
        g_array_append_val(search->targets, instruction->target);
        return TRUE;
    case RAFTER_INSTRUCTION_JUMP:
    case RAFTER_INSTRUCTION_TRANSACTION:
        g_array_append_val(search->targets, instruction->target);
        return FALSE;
    case RAFTER_INSTRUCTION_CALL:
    case RAFTER_INSTRUCTION_INDIRECT_CALL:
        g_array_append_val(search->targets, next);
        return TRUE;
    case RAFTER_INSTRUCTION_PLAIN:
    case RAFTER_INSTRUCTION_SYSTEM_CALL:
        return TRUE;
    default:
        return FALSE;
    }
}

static void add_stretch(Search *search, guint64 address)
{
    RafterDiscovery *discovery = search->discovery;
    RafterStretch stretch = {address, discovery->instructions->len};
    gboolean goes_on = TRUE;

    for (; goes_on && is_new(search, address); stretch.count++) {
        RafterInstruction instruction;
        decode_at(search, address, &instruction);
        g_array_append_val(discovery->instructions, instruction);
        g_hash_table_insert(discovery->by_address, GSIZE_TO_POINTER(address),
                            GUINT_TO_POINTER(discovery->instructions->len));
        goes_on = follow(search, &instruction);
        address += instruction.length;
    }
    if (stretch.count == 0)
        return;
    if (goes_on)
        g_array_append_val(search->targets, address);
    g_array_append_val(discovery->stretches, stretch);
}

RafterDiscovery *rafter_discover(const RafterCache *cache, RafterThread *thread, const RafterMapping *mapping,
                                 guint64 address)
{
    RafterDiscovery *discovery = g_new0(RafterDiscovery, 1);
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(guint64));
    Search search = {
        discovery, cache, thread, mapping, mapping->may_change ? MAX_CHANGEABLE_INSTRUCTIONS : MAX_INSTRUCTIONS,
        targets,
    };

    discovery->instructions = g_array_sized_new(FALSE, FALSE, sizeof(RafterInstruction), 128);
    discovery->stretches = g_array_new(FALSE, FALSE, sizeof(RafterStretch));
    discovery->by_address = g_hash_table_new(NULL, NULL);

    g_array_append_val(targets, address);
    for (guint i = 0; i < targets->len; i++)
        add_stretch(&search, g_array_index(targets, guint64, i));

    for (guint i = 0; i < targets->len; i++) {
        RafterInstruction *leader = rafter_discovery_find(discovery, g_array_index(targets, guint64, i));
        if (leader)
            leader->is_leader = TRUE;
    }
    g_array_sort(discovery->stretches, rafter_compare_starts);
    return discovery;
}

gboolean rafter_discovery_are_flags_dead(const RafterDiscovery *discovery, guint64 address)
{
    for (int step = 0; step < FLAGS_LOOKAHEAD; step++) {
        const RafterInstruction *instruction = rafter_discovery_find(discovery, address);

        if (!instruction || instruction->reads_flags)
            return FALSE;
        if (instruction->overwrites_flags)
            return TRUE;
        if (instruction->kind == RAFTER_INSTRUCTION_JUMP)
            address = instruction->target;
        else if (instruction->kind == RAFTER_INSTRUCTION_PLAIN)
            address += instruction->length;
        else
            return FALSE;
    }
    return FALSE;
}
