/* An input is a whole file of a container that we parse ourselves: netCDF-3 or XDMF. */
#include "target.h"
#include "visit.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || (data[0] != 'C' && data[0] != '<'))
        return 0;
    FILE *file = fopen("fuzzed", "wb");
    REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, "cannot write");
    visit_file("fuzzed", (const char *[]){NULL});
    visit_file("fuzzed", LIST_OF("CoordinateSystem=Globe", "Collocate=On", "Periodic=1,0,0"));
    return 0;
}
