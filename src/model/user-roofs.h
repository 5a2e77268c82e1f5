/* A machine as a user's settings have it. */
#pragma once

#include "model/settings.h"

/* A copy for the lens's sockets, with the user's values and roofs if they were made for this machine. */
RafterMachine *rafter_user_roofs_apply(const RafterMachine *machine, const RafterSettings *settings);
