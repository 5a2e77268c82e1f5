/* The counts of `perf stat`, whichever layout they were printed in. */
#pragma once

#include "import/reader.h"

/* One printed count. The slices need to hold only while it is added. */
typedef struct {
    RafterFigure stamp; /* The end of its interval, with -I. */
    RafterSlice place;  /* The CPU, core, socket or thread, if counts are not summed. */
    RafterFigure count; /* Unknown if the event was not counted. */
    RafterSlice unit, event, cgroup;
    gboolean shared; /* The event had its counter for only a part of the time. */
} RafterPerfCount;

/* What a report says beside its counts. */
typedef struct {
    RafterSlice command; /* In the reader's text; empty if unknown. */
    RafterFigure elapsed, user_and_system;
    gboolean has_title; /* And so must end with the elapsed time. */
    gboolean damaged;
} RafterPerfReport;

/* The reports of one file. */
typedef struct RafterPerfLog RafterPerfLog;

RafterPerfLog *rafter_perf_log_new(void);
void rafter_perf_log_free(RafterPerfLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterPerfLog, rafter_perf_log_free)

/* The pointers hold until the next report starts, which adding a count may cause. */
RafterPerfReport *rafter_perf_log_start_report(RafterPerfLog *log);
RafterPerfReport *rafter_perf_log_current_report(RafterPerfLog *log);

void rafter_perf_log_add(RafterPerfLog *log, const RafterPerfCount *count);

/* Whether a word is an event that Rafter takes a figure from. */
gboolean rafter_perf_is_known_event(RafterSlice event);

/* Whether a text has a part of the name of an event for FLOPs or bytes. */
gboolean rafter_perf_names_figure(RafterSlice text);

/* Makes a run of each report. */
void rafter_perf_log_add_rows(RafterPerfLog *log, RafterReader *reader);
