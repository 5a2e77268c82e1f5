#include "import/join-loops.h"

#include "import/format.h"
#include "import/join-row.h"

#include <glib/gi18n-lib.h>

/* What a run measured, as bits. Runs of one kind are alternatives, such as before and after; others complement each
 * other. All runs that give dots by themselves are of one kind. */
enum {
    MEASURED_SECONDS = 1 << 0,
    MEASURED_FLOPS = 1 << 1,
    MEASURED_INSTRUCTIONS = 1 << 2,
    MEASURED_ALL = 1 << 3,
    FIRST_LEVEL_BIT = 4,
    FIRST_PRECISION_BIT = FIRST_LEVEL_BIT + RAFTER_N_LEVELS,
};

G_STATIC_ASSERT(FIRST_PRECISION_BIT + RAFTER_N_PRECISIONS <= 64);

#define LEVEL_BITS (((G_GUINT64_CONSTANT(1) << RAFTER_N_LEVELS) - 1) << FIRST_LEVEL_BIT)

/* A row of the result. */
typedef struct {
    RafterLoop *row;
    const RafterReading *reading; /* That its name and FLOPs come from. */
    guint run;                    /* From 0, among the rows of its name and threads. */
} Slot;

/* The rows of one name and number of threads. */
typedef struct {
    GPtrArray *slots;  /* Slot, by run. */
    GHashTable *taken; /* From a kind of run to the number of slots that runs of that kind have filled. */
    const RafterReading *last_reading;
    const RafterReading *first_reading;
    guint in_first_reading;
    guint next_for_last_reading; /* Two rows of one run are never the same code. */
} Namesakes;

typedef struct {
    GHashTable *namesakes;       /* From the threads, machine and name to Namesakes. */
    GHashTable *threads_by_name; /* What a row that does not know its threads is taken to have. */
    GHashTable *files_of_several_programs;
    gboolean mixes_tools;
    GPtrArray *slots; /* Slot, owned. */
} Joining;

static guint64 measured_by_row(const RafterLoop *row)
{
    const RafterCounts *counts = &row->counts;
    guint64 bits = 0;

    if (rafter_figure_is_known(counts->seconds) && counts->seconds.origin != RAFTER_ORIGIN_ESTIMATED)
        bits |= MEASURED_SECONDS;
    bits |= rafter_figure_is_known(counts->flops) ? MEASURED_FLOPS : 0;
    bits |= rafter_figure_is_known(counts->instructions) ? MEASURED_INSTRUCTIONS : 0;
    for (int level = 0; level < RAFTER_N_LEVELS; level++) {
        if (rafter_figure_is_known(counts->bytes[level]) ||
            (row->rates != NULL && rafter_figure_is_known(row->rates->intensity[level])))
            bits |= G_GUINT64_CONSTANT(1) << (FIRST_LEVEL_BIT + level);
    }
    for (guint i = 0; row->mix != NULL && i < row->mix->len; i++)
        bits |= G_GUINT64_CONSTANT(1) << (FIRST_PRECISION_BIT + g_array_index(row->mix, RafterMixEntry, i).precision);

    gboolean has_rate = ((bits & MEASURED_SECONDS) && (bits & MEASURED_FLOPS)) ||
                        (row->rates != NULL && rafter_figure_is_known(row->rates->flops_per_second));
    return has_rate && (bits & LEVEL_BITS) ? MEASURED_ALL : bits;
}

static guint64 kind_of_run(const RafterReading *reading)
{
    guint64 bits = 0;

    for (guint i = 0; i < reading->profile->loops->len; i++)
        bits |= measured_by_row(g_ptr_array_index(reading->profile->loops, i));
    return bits & MEASURED_ALL ? MEASURED_ALL : bits;
}

/* Tools name a whole program each in their own way, so its name counts only in a file that has several. */
static const char *name_to_match(const Joining *joining, const RafterReading *reading, const RafterLoop *row)
{
    gboolean is_the_program = row->kind == RAFTER_LOOP_KIND_PROGRAM &&
                              !g_hash_table_contains(joining->files_of_several_programs, reading->name);

    return is_the_program ? "" : row->name;
}

static void find_files_of_several_programs(Joining *joining, const GPtrArray *readings)
{
    g_autoptr(GHashTable) programs = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < readings->len; i++) {
        const RafterReading *reading = g_ptr_array_index(readings, i);

        for (guint j = 0; j < reading->profile->loops->len; j++) {
            const RafterLoop *row = g_ptr_array_index(reading->profile->loops, j);
            if (row->kind != RAFTER_LOOP_KIND_PROGRAM)
                continue;

            const char *earlier = g_hash_table_lookup(programs, reading->name);
            if (earlier != NULL && !g_str_equal(earlier, row->name))
                g_hash_table_add(joining->files_of_several_programs, reading->name);
            g_hash_table_insert(programs, reading->name, row->name);
        }
    }
}

static void note_threads(Joining *joining, const RafterReading *reading)
{
    for (guint i = 0; i < reading->profile->loops->len; i++) {
        const RafterLoop *row = g_ptr_array_index(reading->profile->loops, i);
        const char *name = name_to_match(joining, reading, row);
        gpointer earlier = NULL;

        if (row->threads == 0)
            continue;
        if (!g_hash_table_lookup_extended(joining->threads_by_name, name, NULL, &earlier))
            g_hash_table_insert(joining->threads_by_name, g_strdup(name), GUINT_TO_POINTER(row->threads));
        else if (name[0] != '\0' && GPOINTER_TO_UINT(earlier) != row->threads) /* It could belong to either. */
            g_hash_table_insert(joining->threads_by_name, g_strdup(name), NULL);
    }
}

static void namesakes_free(Namesakes *namesakes)
{
    g_ptr_array_unref(namesakes->slots);
    g_hash_table_unref(namesakes->taken);
    g_free(namesakes);
}

static Namesakes *find_namesakes(Joining *joining, const RafterReading *reading, const RafterLoop *row)
{
    const char *name = name_to_match(joining, reading, row);
    guint threads = row->threads;

    /* Tools count a whole program's threads differently: all that ever ran, or the CPUs that they watched. */
    if (threads == 0 || (name[0] == '\0' && joining->mixes_tools))
        threads = GPOINTER_TO_UINT(g_hash_table_lookup(joining->threads_by_name, name));

    const char *machine = reading->other_machine != NULL ? reading->other_machine : "";
    g_autofree char *key = g_strdup_printf("%u %s\n%s", threads, machine, name);
    Namesakes *namesakes = g_hash_table_lookup(joining->namesakes, key);
    if (namesakes == NULL) {
        namesakes = g_new0(Namesakes, 1);
        namesakes->slots = g_ptr_array_new();
        namesakes->first_reading = reading;
        namesakes->taken = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(joining->namesakes, g_steal_pointer(&key), namesakes);
    }
    return namesakes;
}

/* Takes the row. The n-th run of each kind goes into the n-th slot. */
static RafterLoop *place_row(Joining *joining, const RafterReading *reading, guint64 kind, RafterLoop *row)
{
    Namesakes *namesakes = find_namesakes(joining, reading, row);
    guint run = GPOINTER_TO_UINT(g_hash_table_lookup(namesakes->taken, GSIZE_TO_POINTER(kind)));
    gboolean repeats = namesakes->last_reading == reading;

    if (repeats)
        run = MAX(run, namesakes->next_for_last_reading);
    namesakes->in_first_reading += reading == namesakes->first_reading;
    g_hash_table_insert(namesakes->taken, GSIZE_TO_POINTER(kind), GUINT_TO_POINTER(run + 1));
    namesakes->last_reading = reading;
    namesakes->next_for_last_reading = run + 1;

    if (run < namesakes->slots->len) {
        Slot *slot = g_ptr_array_index(namesakes->slots, run);

        rafter_join_row(slot->row, row);
        rafter_loop_free(row);
        if ((repeats || namesakes->in_first_reading > 1) &&
            rafter_warnings_find(slot->row->warnings, "joined-by-order") == NULL)
            rafter_warnings_add(&slot->row->warnings, "joined-by-order",
                                N_("A run has several rows of this name, which were joined to the other run's in their "
                                   "order. Give them names of their own to be sure."));
        return slot->row;
    }

    Slot *slot = g_new0(Slot, 1);
    *slot = (Slot){row, reading, run};
    g_ptr_array_add(namesakes->slots, slot);
    g_ptr_array_add(joining->slots, slot);
    return row;
}

static guint rank_of_format(const RafterFormat *format)
{
    guint rank = 0;

    while (format != NULL && rafter_formats[rank] != format && rafter_formats[rank] != NULL)
        rank++;
    return rank;
}

typedef struct {
    RafterReading *reading;
    guint64 kind;
    guint rank;
} Run;

/* A row's figures come from the first run that has them: one with FLOPs, so that its own time goes with them. */
static int by_precedence(gconstpointer first_element, gconstpointer second_element)
{
    const Run *first = first_element, *second = second_element;
    gboolean first_counts = (first->kind & (MEASURED_FLOPS | MEASURED_ALL)) != 0;
    gboolean second_counts = (second->kind & (MEASURED_FLOPS | MEASURED_ALL)) != 0;

    if (first_counts != second_counts)
        return second_counts - first_counts;
    return (first->rank > second->rank) - (first->rank < second->rank);
}

static void place_rows(Joining *joining, const GPtrArray *readings)
{
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(Run));

    for (guint i = 0; i < readings->len; i++) {
        RafterReading *reading = g_ptr_array_index(readings, i);
        Run run = {reading, kind_of_run(reading), rank_of_format(reading->format)};

        g_array_append_val(runs, run);
        joining->mixes_tools |= run.rank != g_array_index(runs, Run, 0).rank;
    }
    g_array_sort(runs, by_precedence);

    for (guint i = 0; i < runs->len; i++)
        note_threads(joining, g_array_index(runs, Run, i).reading);
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = &g_array_index(runs, Run, i);
        gsize count = 0;
        g_autofree RafterLoop **rows = (RafterLoop **)g_ptr_array_steal(run->reading->profile->loops, &count);

        for (gsize j = 0; j < count; j++)
            g_ptr_array_add(run->reading->rows, place_row(joining, run->reading, run->kind, rows[j]));
    }
}

/* How the rows of one name differ. */
typedef struct {
    const Slot *first;
    gboolean in_run, in_file, in_base_name, in_threads;
    guint most_run;
} Variety;

static const char *base_name(const Slot *slot)
{
    const char *slash = strrchr(slot->reading->name, G_DIR_SEPARATOR);

    return slash != NULL ? slash + 1 : slot->reading->name;
}

/* "after/report.csv": the whole path might name its user. */
static char *name_with_folder(const Slot *slot)
{
    g_autofree char *path = g_path_get_dirname(slot->reading->name);
    g_autofree char *folder = g_path_get_basename(path);

    return g_build_filename(folder, base_name(slot), NULL);
}

static char *name_apart(const Slot *slot, const Variety *variety, gboolean repeats_in_file)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *file = variety->in_base_name ? g_strdup(base_name(slot)) : name_with_folder(slot);
    guint threads = slot->row->threads;
    g_autofree char *threads_text = g_strdup_printf(threads == 1 ? "%u thread" : "%u threads", threads);
    g_autofree char *run_text = g_strdup_printf("run %u", slot->run + 1);

    if (variety->in_file)
        g_strv_builder_add(builder, file);
    if (variety->in_threads && threads > 0)
        g_strv_builder_add(builder, threads_text);
    if (variety->in_file ? repeats_in_file : variety->most_run > 0)
        g_strv_builder_add(builder, run_text);

    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *label = g_strjoinv(", ", words);
    return label[0] != '\0' ? g_strdup_printf("%s [%s]", slot->row->name, label) : g_strdup(slot->row->name);
}

static GHashTable *find_varieties(const GPtrArray *slots)
{
    GHashTable *varieties = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    for (guint i = 0; i < slots->len; i++) {
        const Slot *slot = g_ptr_array_index(slots, i);
        Variety *variety = g_hash_table_lookup(varieties, slot->row->name);

        if (variety == NULL) {
            variety = g_new0(Variety, 1);
            variety->first = slot;
            g_hash_table_insert(varieties, g_strdup(slot->row->name), variety);
        }
        variety->in_run |= slot->reading != variety->first->reading;
        variety->in_file |= slot->reading->file != variety->first->reading->file;
        variety->in_base_name |= !g_str_equal(base_name(slot), base_name(variety->first));
        variety->in_threads |= slot->row->threads != variety->first->row->threads;
        variety->most_run = MAX(variety->most_run, slot->run);
    }
    return varieties;
}

/* Rows of one name from different runs get what tells them apart: "triad [after.csv]". Returns whether any did. */
static gboolean name_runs_apart(const GPtrArray *slots)
{
    g_autoptr(GHashTable) varieties = find_varieties(slots);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean any = FALSE;

    for (guint i = 0; i < slots->len; i++) {
        const Slot *slot = g_ptr_array_index(slots, i);
        const Variety *variety = g_hash_table_lookup(varieties, slot->row->name);
        if (!variety->in_run)
            continue;

        g_autofree char *plain = name_apart(slot, variety, FALSE);
        char *name = g_hash_table_contains(names, plain) ? name_apart(slot, variety, TRUE) : g_strdup(plain);
        g_free(slot->row->name);
        slot->row->name = name;
        g_hash_table_add(names, slot->row->name);
        any = TRUE;
    }
    return any;
}

/* Keeps a reading's ids where no other row has them yet, and its parents in any case. */
static void make_ids_unique(const GPtrArray *rows, GHashTable *used, guint *counter)
{
    g_autoptr(GHashTable) renamed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < rows->len; i++) {
        RafterLoop *row = g_ptr_array_index(rows, i);
        char *original = g_strdup(row->id);

        while (row->id == NULL || row->id[0] == '\0' || g_hash_table_contains(used, row->id)) {
            g_free(row->id);
            row->id = g_strdup_printf("row-%u", ++*counter);
        }
        g_hash_table_add(used, row->id);
        if (original != NULL && !g_hash_table_contains(renamed, original))
            g_hash_table_insert(renamed, original, row->id);
        else
            g_free(original);
    }
    for (guint i = 0; i < rows->len; i++) {
        RafterLoop *row = g_ptr_array_index(rows, i);
        g_autofree char *parent = row->parent_id;
        const char *id = parent != NULL ? g_hash_table_lookup(renamed, parent) : NULL;

        row->parent_id = id != row->id ? g_strdup(id) : NULL;
    }
}

/* Drops the parents that were joined into other rows, and those that would make a row its own ancestor. */
static void mend_parents(const GPtrArray *rows)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) reached_from = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < rows->len; i++)
        g_hash_table_insert(by_id, ((RafterLoop *)g_ptr_array_index(rows, i))->id, g_ptr_array_index(rows, i));
    for (guint i = 0; i < rows->len; i++) {
        RafterLoop *start = g_ptr_array_index(rows, i);

        for (RafterLoop *row = start;
             row != NULL && row->parent_id != NULL && !g_hash_table_contains(reached_from, row);) {
            RafterLoop *parent = g_hash_table_lookup(by_id, row->parent_id);

            g_hash_table_insert(reached_from, row, start);
            if (parent == NULL || g_hash_table_lookup(reached_from, parent) == start)
                g_clear_pointer(&row->parent_id, g_free);
            row = parent;
        }
    }
}

/* A whole program's row gives the total, and so every share. */
static void check_whole(RafterProfile *profile)
{
    double whole = 0, longest = 0;

    for (guint i = 0; i < profile->loops->len; i++) {
        const RafterLoop *row = g_ptr_array_index(profile->loops, i);

        if (row->kind == RAFTER_LOOP_KIND_PROGRAM)
            whole += row->counts.seconds.value;
        else
            longest = MAX(longest, row->counts.seconds.value);
    }
    if (whole > 0 && longest > RAFTER_MOST_USUAL_RATIO * whole)
        rafter_warnings_add(&profile->warnings, "longer-than-program",
                            N_("A row took longer than the whole program, so the total and the shares are wrong. Check "
                               "that the files are of the same program and input."));
}

static void join_runs(RafterProfile *profile, const GPtrArray *readings)
{
    Joining joining = {
        .namesakes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)namesakes_free),
        .threads_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .files_of_several_programs = g_hash_table_new(g_str_hash, g_str_equal),
        .slots = g_ptr_array_new_with_free_func(g_free),
    };

    find_files_of_several_programs(&joining, readings);
    place_rows(&joining, readings);
    if (name_runs_apart(joining.slots))
        rafter_warnings_add(&profile->warnings, "separate-runs",
                            N_("Some rows are the same code in separate runs. The total and the shares of the time "
                               "add up all those runs."));
    for (guint i = 0; i < joining.slots->len; i++)
        g_ptr_array_add(profile->loops, ((Slot *)g_ptr_array_index(joining.slots, i))->row);
    mend_parents(profile->loops);
    check_whole(profile);

    g_hash_table_unref(joining.namesakes);
    g_hash_table_unref(joining.threads_by_name);
    g_hash_table_unref(joining.files_of_several_programs);
    g_ptr_array_unref(joining.slots);
}

void rafter_join_loops(RafterProfile *profile, const GPtrArray *readings)
{
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    guint counter = 0;

    for (guint i = 0; i < readings->len; i++)
        make_ids_unique(((RafterReading *)g_ptr_array_index(readings, i))->profile->loops, used, &counter);
    if (readings->len != 1) {
        join_runs(profile, readings);
        return;
    }

    RafterReading *only = g_ptr_array_index(readings, 0);
    gsize count = 0;
    g_autofree gpointer *rows = g_ptr_array_steal(only->profile->loops, &count);
    for (gsize i = 0; i < count; i++) {
        g_ptr_array_add(profile->loops, rows[i]);
        g_ptr_array_add(only->rows, rows[i]);
    }
    mend_parents(profile->loops);
}
