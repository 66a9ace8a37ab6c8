/* Buffers of earlier steps, kept so that the next step need not fault in fresh pages. */
#ifndef HBLOCK_READ_PIECE_BUFFER_POOL_H
#define HBLOCK_READ_PIECE_BUFFER_POOL_H

#include <stddef.h>

#define POOL_SIZE 64

/* It starts zeroed. */
typedef struct {
    void *buffers[POOL_SIZE];
    size_t count;
} buffer_pool;

/* Takes over the caller's reference. */
void pool_put(buffer_pool *spares, void *buffer);
/* A buffer of that size that all others have released, or NULL. Its contents are undefined. */
void *pool_take(buffer_pool *spares, size_t bytes);
/* Lets go of the `oldest` buffers that were put first, and of all that others have released. */
void pool_trim(buffer_pool *spares, size_t oldest);

#endif
