/* What the readers of Intel Advisor's files share. */
#pragma once

#include "import/formats/formats.h"

#define RAFTER_ADVISOR_TITLE "Intel Advisor"
#define RAFTER_ADVISOR_GIGA 1e9

#define RAFTER_ADVISOR_COLLECT "advisor --collect=roofline --enable-cache-simulation --project-dir=DIR -- PROGRAM"
#define RAFTER_ADVISOR_SURVEY                                                                                          \
    "advisor --report=survey --format=csv --show-all-columns --project-dir=DIR --report-output=survey.csv"
#define RAFTER_ADVISOR_ROOFS "advisor --report=roofs --format=csv --project-dir=DIR --report-output=roofs.csv"
#define RAFTER_ADVISOR_PAGE                                                                                            \
    "advisor --report=roofline --data-type=float --project-dir=DIR --report-output=roofline.html"

/* Whether the text is a report of a kind that is not read; and the fault that names one that is. */
gboolean rafter_advisor_is_unreadable(RafterSlice text);
void rafter_advisor_refuse(RafterReader *reader);

/* Rows */

/* A row of a name such as "[loop in solve at grid.c:12]" or "solve", and a `location` such as "grid.c:12". */
void rafter_advisor_describe_row(RafterLoop *row, RafterSlice name, RafterSlice location);

/* Gives the row's FLOPs a precision, if `types` ("Float64; Int32") names just one of floating point. */
void rafter_advisor_set_flops(RafterLoop *row, RafterFigure flops, RafterSlice types);

/* Gives the rows that lack one a thread count, from their CPU and elapsed times. `program_threads` may be 0. */
void rafter_advisor_derive_threads(RafterReader *reader, guint program_threads);

/* Notes how to collect what is missing; `report` is the command that then writes this kind of file. */
void rafter_advisor_advise(RafterReader *reader, const char *report);

/* Roofs */

typedef enum {
    RAFTER_ADVISOR_ONE_THREAD,
    RAFTER_ADVISOR_ONE_NODE,
    RAFTER_ADVISOR_WHOLE_MACHINE,
    RAFTER_ADVISOR_N_SCOPES,
} RafterAdvisorScope;

/* A roof's name without the suffix that gives its scope, and spelled alike in every scope. `scope` may be NULL. */
char *rafter_advisor_roof_name(RafterSlice name, RafterAdvisorScope *scope);

/* The roofs that Advisor measured. Their thread counts follow from all of them together. */
typedef struct RafterAdvisorRoofs RafterAdvisorRoofs;

RafterAdvisorRoofs *rafter_advisor_roofs_new(void);
void rafter_advisor_roofs_free(RafterAdvisorRoofs *roofs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterAdvisorRoofs, rafter_advisor_roofs_free)

void rafter_advisor_roofs_note(RafterAdvisorRoofs *roofs, RafterRoofKind kind, RafterSlice name, RafterFigure value);

/* Adds those whose names the reader's machine does not have yet, and what they show of its topology. */
void rafter_advisor_roofs_add(const RafterAdvisorRoofs *roofs, RafterReader *reader);
