/* Each harness is one function that takes any bytes and aborts on a fault. build-aux/fuzz links it with libFuzzer; in
 * other builds, replay.c feeds it the fixtures and seeded mutations of them. */
#pragma once

#include "model/profile.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* There must be a profile or an error with a message. A profile must analyse, and save as a file that loads and saves
 * the same. Takes both. */
void harness_check_outcome(RafterProfile *profile, GError *error);
