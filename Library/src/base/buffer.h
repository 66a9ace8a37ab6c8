#ifndef HBLOCK_BASE_BUFFER_H
#define HBLOCK_BASE_BUFFER_H

#include "haloblock.h"

#define HUGE_PAGE_BYTES ((int64_t)2 << 20)

/* True if the caller holds the only reference, and so may overwrite the buffer. */
bool buffer_is_unshared(const void *buffer);
size_t buffer_size(const void *buffer);
/* Once a spare has only one holder, the kernel may take its pages back. */
void buffer_set_spare(void *buffer, bool is_spare);

#endif
