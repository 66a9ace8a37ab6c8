/* An input is a set of files: a plotfile, a Zarr store, a legacy VTK file or a raw volume. A line
 * "@@name" comes before each, and the first is opened. */
#include "target.h"
#include "visit.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define MARK "\n@@"

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *place)
{
    (void)found, (void)kind, (void)place;
    return remove(path);
}

static void write_member(char *path, const char *data, size_t size)
{
    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "wb");
    if (file)
        REQUIRE(fwrite(data, 1, size, file) == size && fclose(file) == 0, "cannot write");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    nftw("fuzzed", remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    char first[80] = "";
    const char *end = (const char *)data + size;
    for (const char *at = memmem(data, size, MARK, strlen(MARK)), *next; at; at = next) {
        at += strlen(MARK);
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        if (!line_end || line_end - at > 60)
            return 0;
        char path[sizeof first];
        snprintf(path, sizeof path, "fuzzed/%.*s", (int)(line_end - at), at);
        if (strstr(path, "..") || strpbrk(path, "*?["))
            return 0;
        next = memmem(line_end + 1, (size_t)(end - line_end - 1), MARK, strlen(MARK));
        write_member(path, line_end + 1, (size_t)((next ? next : end) - line_end - 1));
        if (!*first)
            memcpy(first, path, sizeof first);
    }
    if (*first)
        visit_file(first, (const char *[]){NULL});
    return 0;
}

void check_seeds(void)
{
    REQUIRE(reached.curves && reached.refined_blocks, "the seeds reach too little");
}
