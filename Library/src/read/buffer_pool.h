/* Buffers of earlier steps, kept so that the next step need not fault in fresh pages. */
#ifndef HBLOCK_READ_BUFFER_POOL_H
#define HBLOCK_READ_BUFFER_POOL_H

#include <stddef.h>

#define STOCK_SIZE 64

/* It starts zeroed. */
typedef struct {
    void *buffers[STOCK_SIZE];
    size_t count;
} stock;

/* Takes over the caller's reference. */
void stock_put(stock *spares, void *buffer);
/* A buffer of that size that all others have released, or NULL. Its contents are undefined. */
void *stock_take(stock *spares, size_t bytes);
/* Lets go of the `oldest` buffers that were put first, and of all that others have released. */
void stock_trim(stock *spares, size_t oldest);

#endif
