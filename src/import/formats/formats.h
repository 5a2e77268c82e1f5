/* The formats of the table in format.c. */
#pragma once

#include "import/format.h"

/* Intel Advisor, ERT and NERSC */
extern const RafterFormat rafter_format_advisor_page;
extern const RafterFormat rafter_format_advisor_survey;
extern const RafterFormat rafter_format_advisor_roofs;
extern const RafterFormat rafter_format_advisor_summary;
extern const RafterFormat rafter_format_ert;
extern const RafterFormat rafter_format_nersc;

/* Nsight Compute */
extern const RafterFormat rafter_format_ncu;

/* Other GPU profilers */
extern const RafterFormat rafter_format_nvprof;
extern const RafterFormat rafter_format_pytorch;
extern const RafterFormat rafter_format_rocprof;

/* CPU counters */
extern const RafterFormat rafter_format_likwid_perfctr;
extern const RafterFormat rafter_format_likwid_json;
extern const RafterFormat rafter_format_likwid_bench;
extern const RafterFormat rafter_format_sde;
extern const RafterFormat rafter_format_vtune_summary;
extern const RafterFormat rafter_format_vtune_events;
extern const RafterFormat rafter_format_vtune_hotspots;
extern const RafterFormat rafter_format_perf_stat;

/* Benchmarks and machine files */
extern const RafterFormat rafter_format_babelstream;
extern const RafterFormat rafter_format_carm_applications;
extern const RafterFormat rafter_format_carm_roofs;
extern const RafterFormat rafter_format_clpeak;
extern const RafterFormat rafter_format_kerncraft;
extern const RafterFormat rafter_format_mixbench;
extern const RafterFormat rafter_format_stream;

/* Plain tables */
extern const RafterFormat rafter_format_rafter_csv;
extern const RafterFormat rafter_format_spreadsheet;
