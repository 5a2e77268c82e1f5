/* One thread's part in one short, timed run of a measurement. */
#pragma once

#include "probe/plan.h"

typedef struct {
    double start_seconds, end_seconds; /* Of the timed part, on a clock that all threads share. */
    guint64 repeats;
    double awake_seconds, cpu_seconds; /* Of the whole trial: they differ if something else had the CPU. */
} RafterTrialPart;

/* Warms up, waits until all the measurement's threads have counted themselves in `arrived`, and runs the kernel for
 * a fixed time, so that slow cores do not hold up fast ones. */
RafterTrialPart rafter_trial_run_part(const RafterMeasurement *measurement, guint thread, void *buffer, int *arrived);

/* FLOPs a second, or the bytes a second of the measurement's level. It is all the work over the time from the first
 * start to the last end, so threads that took turns cannot pass for threads that ran together. */
double rafter_trial_rate(const RafterMeasurement *measurement, const RafterTrialPart *parts);

/* What of a repeat's work counts towards the measurement's roof. */
guint64 rafter_trial_counted_work(const RafterMeasurement *measurement, RafterKernelWork work);
