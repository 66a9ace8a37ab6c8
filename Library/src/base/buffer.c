#include "base/buffer.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Lies just before the buffer. */
typedef struct {
    atomic_long references;
    _Alignas(max_align_t) size_t bytes;
    atomic_bool is_spare;
    void *mapping; /* NULL for a small buffer, which is on the heap. */
    size_t mapped_bytes;
} header;

static header *header_of(const void *buffer)
{
    return (header *)buffer - 1;
}

/* Faulting in small pages costs three times as much as the read that fills them. */
static header *map_huge_pages(size_t bytes)
{
    const size_t mapped_bytes = bytes + 2 * HUGE_PAGE_BYTES;
    char *mapping =
        mmap(NULL, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    char *buffer = mapping + HUGE_PAGE_BYTES - (uintptr_t)mapping % HUGE_PAGE_BYTES;
    madvise(buffer, bytes, MADV_HUGEPAGE);
    header *made = header_of(buffer);
    made->mapping = mapping;
    made->mapped_bytes = mapped_bytes;
    return made;
}

void *hblock_buffer_create(size_t bytes)
{
    if (bytes > PTRDIFF_MAX)
        return NULL;
    header *made =
        bytes >= HUGE_PAGE_BYTES ? map_huge_pages(bytes) : calloc(1, sizeof *made + bytes);
    if (!made)
        return NULL;
    atomic_init(&made->references, 1);
    made->bytes = bytes;
    return made + 1;
}

void hblock_buffer_retain(void *buffer)
{
    if (buffer)
        atomic_fetch_add(&header_of(buffer)->references, 1);
}

void hblock_buffer_release(void *buffer)
{
    if (!buffer)
        return;
    header *last = header_of(buffer);
    if (last->mapping && atomic_load(&last->is_spare) && atomic_load(&last->references) == 2)
        madvise(buffer, last->bytes, MADV_FREE);
    if (atomic_fetch_sub(&last->references, 1) > 1)
        return;
    if (last->mapping)
        munmap(last->mapping, last->mapped_bytes);
    else
        free(last);
}

bool buffer_is_unshared(const void *buffer)
{
    return atomic_load(&header_of(buffer)->references) == 1;
}

size_t buffer_size(const void *buffer)
{
    return header_of(buffer)->bytes;
}

void buffer_set_spare(void *buffer, bool is_spare)
{
    atomic_store(&header_of(buffer)->is_spare, is_spare);
}
