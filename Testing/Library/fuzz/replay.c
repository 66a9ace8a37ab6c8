/* Gives a fuzz target each file that is named, in a build without libFuzzer. */
#include "target.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int main(int count, char *paths[])
{
    REQUIRE(count > 1, "there is nothing to replay");
    for (int i = 1; i < count; i++) {
        struct stat found;
        FILE *file = fopen(paths[i], "rb");
        REQUIRE(file && stat(paths[i], &found) == 0, "cannot open %s", paths[i]);
        uint8_t *data = malloc((size_t)found.st_size);
        const size_t size = fread(data, 1, (size_t)found.st_size, file);
        fclose(file);
        fprintf(stderr, "%s\n", paths[i]);
        LLVMFuzzerTestOneInput(data, size);
        free(data);
    }
    if (check_seeds)
        check_seeds();
    return 0;
}
