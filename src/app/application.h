/* The application: its windows, its actions and their keys. */
#pragma once

#include <adwaita.h>

#define RAFTER_TYPE_APPLICATION (rafter_application_get_type())
G_DECLARE_FINAL_TYPE(RafterApplication, rafter_application, RAFTER, APPLICATION, AdwApplication)

RafterApplication *rafter_application_new(void);
