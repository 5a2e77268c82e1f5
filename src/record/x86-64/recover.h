/* Takes a stopped thread out of translated code, wherever in it the thread is, and puts it back. */
#pragma once

#include "record/x86-64/cache.h"

/* If the thread is in a trap routine, winds it back to the stub that led there, and returns the stub's mark. */
const RafterMark *rafter_recover_from_trap(const RafterCache *cache, const RafterThreadArea *area,
                                           RafterRegisters *registers);

/* A gather or scatter can be stopped half done. Called first, this makes rafter_recover() keep the lanes that were. */
void rafter_recover_lanes(const RafterCache *cache, RafterThreadArea *area, RafterThread *thread, guint64 code);

/* Gives the registers the values that they would have natively, and takes back the counts of the instructions that
 * have not run. Returns FALSE if the thread was not in translated code. */
gboolean rafter_recover(RafterCache *cache, RafterThreadArea *area, RafterRegisters *registers);

/* Only the address at which the program goes on. It changes nothing. */
guint64 rafter_recover_address(const RafterCache *cache, const RafterRegisters *registers);

/* Makes a thread with native registers go on in translated code. */
void rafter_recover_enter(const RafterCache *cache, RafterThreadArea *area, RafterRegisters *registers);

gboolean rafter_recover_locate(const RafterCache *cache, guint64 code, RafterLocation *location);
