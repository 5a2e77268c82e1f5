/* What clpeak's layouts share. Each reads its file into runs of results, and clpeak-roofs.c makes roofs of one run. */
#pragma once

#include "import/reader.h"

typedef struct RafterClpeak RafterClpeak;

RafterClpeak *rafter_clpeak_new(RafterReader *reader);
void rafter_clpeak_free(RafterClpeak *clpeak);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterClpeak, rafter_clpeak_free)

/* The results that follow are of this device. Versions before 2 have no back end. */
void rafter_clpeak_start_run(RafterClpeak *clpeak, RafterSlice backend, RafterSlice platform, RafterSlice device);

/* The same for a layout that names the run in each row: nothing happens while the names stay the same. */
void rafter_clpeak_continue_run(RafterClpeak *clpeak, RafterSlice backend, RafterSlice platform, RafterSlice device);

/* Whether such a result bounds a program's arithmetic or memory, unlike transfers to the host or latencies. `test` is
 * a tag, "global_memory_bandwidth", or a title. */
gboolean rafter_clpeak_is_roof(RafterSlice test, RafterSlice metric, RafterSlice unit);

/* Keeps the result if it is one of a roof. An unknown value stands for a test that failed. */
void rafter_clpeak_add(RafterClpeak *clpeak, RafterSlice test, RafterSlice metric, RafterSlice unit,
                       RafterFigure value);

/* Fills the reader's machine from the run that the user picks, else from that of the fastest device. */
void rafter_clpeak_finish(RafterClpeak *clpeak);

gboolean rafter_clpeak_is_xml(RafterSlice text);
void rafter_clpeak_read_xml(RafterReader *reader, RafterClpeak *clpeak);
