/* What control groups and the system leave to this process. */
#pragma once

#include <glib.h>

typedef struct {
    guint cpus;           /* The CPU quota, rounded up; G_MAXUINT if there is none. */
    guint64 memory_bytes; /* What can still be allocated; G_MAXUINT64 if that is unknown. */
} RafterAllowance;

#define RAFTER_ALLOWANCE_UNLIMITED ((RafterAllowance){G_MAXUINT, G_MAXUINT64})

/* Reads proc/ and sys/fs/cgroup/, version 1 or 2, under `root`, which is "/" outside tests. */
RafterAllowance rafter_allowance_read(const char *root);
