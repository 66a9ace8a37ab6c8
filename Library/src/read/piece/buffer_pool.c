#include "read/piece/buffer_pool.h"

#include "base/buffer.h"

void pool_put(buffer_pool *spares, void *buffer)
{
    if (!buffer || spares->count == POOL_SIZE) {
        hblock_buffer_release(buffer);
        return;
    }
    buffer_set_spare(buffer, true);
    spares->buffers[spares->count++] = buffer;
}

void *pool_take(buffer_pool *spares, size_t bytes)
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

void pool_trim(buffer_pool *spares, size_t oldest)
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
