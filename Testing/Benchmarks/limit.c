/* The least that any reader must do. load.py calls it between the readers. */
#include <fcntl.h>
#include <libdeflate.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE ((int64_t)2 << 20)
#define SHARE (4 * HUGE_PAGE)

typedef struct {
    int64_t offset, size; /* Within the bytes that were read. */
} chunk;

/* Reads bytes into fresh huge pages, then inflates any chunks. Returns the mapping, or NULL. */
void *bare_read(const char *path, int64_t start, int64_t bytes, const chunk chunks[],
                int64_t chunk_count, int64_t chunk_bytes, int threads)
{
    char *mapping =
        mmap(NULL, bytes + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *data = mapping + -(uintptr_t)mapping % HUGE_PAGE;
    madvise(data, bytes, MADV_HUGEPAGE);
    const int descriptor = open(path, O_RDONLY);
    int failures = 0;
#pragma omp parallel num_threads(threads) reduction(+ : failures)
    {
#pragma omp for
        for (int64_t done = 0; done < bytes; done += SHARE) {
            const int64_t size = bytes - done < SHARE ? bytes - done : SHARE;
            failures += pread(descriptor, data + done, size, start + done) != size;
        }
        struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
        char *scratch = malloc(chunk_bytes + 1);
#pragma omp for schedule(dynamic)
        for (int64_t i = 0; i < chunk_count; i++)
            failures +=
                libdeflate_zlib_decompress(inflater, data + chunks[i].offset, chunks[i].size,
                                           scratch, chunk_bytes, NULL) != LIBDEFLATE_SUCCESS;
        free(scratch);
        libdeflate_free_decompressor(inflater);
    }
    close(descriptor);
    return failures ? NULL : mapping;
}

void bare_free(void *mapping, int64_t bytes)
{
    munmap(mapping, bytes + HUGE_PAGE);
}
