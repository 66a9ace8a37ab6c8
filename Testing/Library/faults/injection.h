/* Makes the library's calls of the system, HDF5 and ADIOS2 fail, one at a time. */
#ifndef HBLOCK_TESTING_INJECTION_H
#define HBLOCK_TESTING_INJECTION_H

#include "support.h"

void arm(void);
hblock_status disarm(hblock_status status);
/* Only calls made within this can fail. */
#define AT_RISK(call) (arm(), disarm(call))
/* For a call that does not communicate. */
#define ALONE_AT_RISK(call) hblock_comm_agree(world, AT_RISK(call), &error)

/* How often this rank has made that call at risk since it was last asked. */
long take_call_count(const char *name);

/*
 * Collective. Runs `attempt` with its first call failing on the victim, then its second, and so on.
 * All ranks must get the same outcome, and leave no descriptor or HDF5 id. Now and then, they must
 * succeed when they try again. An attempt checks its own results, since a fault may be overcome.
 * Leaks of memory are left to LeakSanitizer.
 */
void try_each_fault(const char *title, int victim, hblock_status (*attempt)(const void *context),
                    const void *context);

#endif
