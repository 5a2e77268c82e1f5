/* The profiled program's command line, where a tool's file has it. */
#pragma once

#include "import/reader.h"

/* Sets profile->program from it, unless that is set. Returns it ready for a shell, with ~ for a home folder so that no
 * user name is kept; "./app" if it is empty or too long to show. */
char *rafter_reader_name_program(RafterReader *reader, RafterSlice command_line);
