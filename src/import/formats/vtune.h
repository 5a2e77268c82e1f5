/* What VTune's reports share: their lines, which are text in columns or CSV, and their table of functions. */
#pragma once

#include "import/table.h"

typedef struct {
    RafterReader *reader;
    RafterSlice rest, line;
    char separator;     /* 0 for text, whose cells lie two blanks apart. */
    int name, value;    /* A summary's columns that become the first two cells; else -1. */
    int level;          /* Its "Hierarchy Level", which is passed over; else -1. */
    RafterTable *table; /* Of the current line. */
    GArray *cells;      /* RafterSlice; they hold until the next line. */
} RafterVtuneLines;

RafterVtuneLines rafter_vtune_lines_start(RafterReader *reader, RafterSlice text, char separator);
void rafter_vtune_lines_clear(RafterVtuneLines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RafterVtuneLines, rafter_vtune_lines_clear)

/* For a summary as CSV: reads its header, whose columns may be in any order. */
void rafter_vtune_lines_take_summary_header(RafterVtuneLines *lines);

/* Moves on, passing over empty lines, rules, advice and VTune's own messages. */
gboolean rafter_vtune_lines_next(RafterVtuneLines *lines);

/* Empty for -1 and beyond the line's end. */
RafterSlice rafter_vtune_cell(const RafterVtuneLines *lines, int column);

/* The first cell that is the name, or else that starts with it; or -1. */
int rafter_vtune_find_cell(const RafterVtuneLines *lines, const char *name);

/* "8.751s", or a bare number of seconds. */
RafterFigure rafter_vtune_seconds(RafterReader *reader, RafterSlice cell);

/* Whether the line heads a table of functions and their CPU times. */
gboolean rafter_vtune_is_function_header(const RafterVtuneLines *lines);

/* Adds a row with its `cpu_seconds` for each function under that header, and stops before the first other line. */
void rafter_vtune_read_functions(RafterVtuneLines *lines);

/* Gives the profile's rows their `seconds`, from the mean number of threads that ran at once; 0 if that is unknown. */
void rafter_vtune_time_functions(RafterReader *reader, double busy_threads);

void rafter_vtune_advise(RafterReader *reader, RafterSlice command);
