/* The roofline.json of the Empirical Roofline Tool, which the Roofline Visualizer reads too. */
#include "import/formats/formats.h"
#include "import/formats/named-roof.h"
#include "import/json-tree.h"

#include <glib/gi18n-lib.h>

#define GIGA 1e9
#define MAX_SETTING 30000

static const char *const sections[] = {[RAFTER_ROOF_COMPUTE] = "gflops", [RAFTER_ROOF_MEMORY] = "gbytes"};

/* The first brace that starts a line. */
static const char *find_object(RafterSlice text)
{
    return rafter_slice_find_line(text, "{").data;
}

static gboolean recognise(RafterSlice text)
{
    return rafter_slice_find(text, "\"empirical\"") != NULL &&
           (rafter_slice_find(text, "\"gbytes\"") != NULL || rafter_slice_find(text, "\"gflops\"") != NULL) &&
           find_object(text) != NULL;
}

/* A member; or, from ERT under Python 3, one of the lines "NAME VALUE" under the empty name. 0 if there is none. */
static guint find_setting(const RafterJsonNode *metadata, const char *name)
{
    guint64 value = rafter_json_uint(rafter_json_member(metadata, name));

    RAFTER_JSON_FOR_EACH (line, rafter_json_member(metadata, "")) {
        RafterSlice key, number;

        if (rafter_slice_cut(rafter_json_string(line), " ", &key, &number) && rafter_slice_is(key, name))
            value = g_ascii_strtoull(number.data, NULL, 10);
    }
    return value <= MAX_SETTING ? (guint)value : 0;
}

static guint find_section_setting(const RafterJsonNode *empirical, RafterRoofKind kind, const char *name)
{
    guint own = find_setting(rafter_json_member(rafter_json_member(empirical, sections[kind]), "metadata"), name);

    return own > 0 ? own : find_setting(rafter_json_member(empirical, "metadata"), name);
}

/* Each section is the best of all the counts that were tried, so both hold for the larger of their counts. */
static guint find_threads(const RafterJsonNode *empirical)
{
    guint most = 0;

    for (RafterRoofKind kind = 0; kind < G_N_ELEMENTS(sections); kind++) {
        guint processes = find_section_setting(empirical, kind, "MPI_PROCS");
        guint threads = find_section_setting(empirical, kind, "OPENMP_THREADS");

        if (find_section_setting(empirical, kind, "GPU_THREADS") > 0)
            return 0;
        if (processes > 0 || threads > 0)
            most = MAX(most, MAX(processes, 1) * MAX(threads, 1));
    }
    return most;
}

static void read_section(RafterReader *reader, const RafterJsonNode *group, RafterRoofKind kind, gboolean is_declared,
                         guint threads)
{
    RAFTER_JSON_FOR_EACH (pair, rafter_json_member(rafter_json_member(group, sections[kind]), "data")) {
        RafterSlice name = rafter_json_string(rafter_json_element(pair, 0));
        RafterFigure value = rafter_figure_scale(rafter_json_number(rafter_json_element(pair, 1)), GIGA);

        if (name.length == 0 || !rafter_figure_is_known(value) || rafter_json_length(pair) != 2) {
            rafter_reader_fail(reader, rafter_json_place(pair),
                               _("A roof must be a name and a number, such as [\"DRAM\", 83.5]. Correct this one."));
            return;
        }

        g_autofree char *title = g_strconcat(name.data, is_declared ? " (specification)" : "", NULL);
        RafterRoof *roof = rafter_named_roof_add(reader, kind, rafter_slice_of(title),
                                                 is_declared ? rafter_figure_declared(value.value) : value);
        roof->threads = threads;

        /* ERT had only double precision while it used this name. */
        if (kind == RAFTER_ROOF_COMPUTE && rafter_slice_is(name, "GFLOPs"))
            roof->precision = RAFTER_PRECISION_FP64;
    }
}

static void read_file(RafterReader *reader)
{
    g_autoptr(RafterJsonTree) tree = rafter_json_tree_new(reader, find_object(reader->text));
    const RafterJsonNode *empirical = rafter_json_member(rafter_json_tree_root(tree), "empirical");
    const RafterJsonNode *specification = rafter_json_member(rafter_json_tree_root(tree), "spec");
    guint threads = find_threads(empirical);

    read_section(reader, empirical, RAFTER_ROOF_MEMORY, FALSE, threads);
    if (reader->profile->machine->roofs->len > 1)
        rafter_reader_warn(reader, "levels-guessed",
                           N_("ERT numbers the plateaus that it finds, so its cache levels may not be the machine's. "
                              "To correct them, rename them in the file."));
    read_section(reader, empirical, RAFTER_ROOF_COMPUTE, FALSE, threads);
    read_section(reader, specification, RAFTER_ROOF_MEMORY, TRUE, threads);
    read_section(reader, specification, RAFTER_ROOF_COMPUTE, TRUE, threads);

    if (reader->profile->machine->roofs->len == 0)
        rafter_reader_fail(reader, NULL, _("It holds no roofs. To measure them, run: %s"), "./ert CONFIG");
    rafter_reader_advise(reader, RAFTER_NEED_ROOFS, "./ert CONFIG");
}

const RafterFormat rafter_format_ert = {
    .name = "ert",
    .title = "Empirical Roofline Tool",
    .recognise = recognise,
    .read = read_file,
    .file_names = (const char *const[]){"roofline.json", NULL},
};
