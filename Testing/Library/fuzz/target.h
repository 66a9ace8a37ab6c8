#ifndef HBLOCK_TESTING_TARGET_H
#define HBLOCK_TESTING_TARGET_H

#include "support.h"

/* libFuzzer's name for the function that takes one input. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
/* If a target has this, it checks what its seeds have reached once all have been replayed. */
__attribute__((weak)) void check_seeds(void);

#endif
