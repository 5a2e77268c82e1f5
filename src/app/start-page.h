/* What an empty window shows: the ways to get a profile, examples and recent files. */
#pragma once

#include <adwaita.h>

#define RAFTER_TYPE_START_PAGE (rafter_start_page_get_type())
G_DECLARE_FINAL_TYPE(RafterStartPage, rafter_start_page, RAFTER, START_PAGE, AdwBin)
