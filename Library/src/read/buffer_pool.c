#include "read/buffer_pool.h"

#include "base/buffer.h"

void stock_put(stock *spares, void *buffer)
{
    if (!buffer || spares->count == STOCK_SIZE) {
        hblock_buffer_release(buffer);
        return;
    }
    buffer_set_spare(buffer, true);
    spares->buffers[spares->count++] = buffer;
}

void *stock_take(stock *spares, size_t bytes)
{
    for (size_t i = 0; i < spares->count; i++) {
        void *buffer = spares->buffers[i];
        if (buffer && buffer_size(buffer) == bytes && buffer_is_unshared(buffer)) {
            spares->buffers[i] = NULL;
            buffer_set_spare(buffer, false);
            return buffer;
        }
    }
    return NULL;
}

void stock_trim(stock *spares, size_t oldest)
{
    size_t kept = 0;
    for (size_t i = 0; i < spares->count; i++) {
        void *buffer = spares->buffers[i];
        if (!buffer)
            continue;
        if (i >= oldest && !buffer_is_unshared(buffer)) {
            spares->buffers[kept++] = buffer;
        } else {
            buffer_set_spare(buffer, false);
            hblock_buffer_release(buffer);
        }
    }
    spares->count = kept;
}
