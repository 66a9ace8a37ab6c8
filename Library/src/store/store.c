#include "store/store.h"

#include <stdio.h>
#include <string.h>

void storage_add_filter(storage *stored, const char *name)
{
    const size_t used = strlen(stored->filters);
    snprintf(stored->filters + used, sizeof stored->filters - used, "%s%s", used ? ", " : "", name);
    stored->is_encoded = true;
}

hyperslab_read whole_dataset(const node *dataset)
{
    hyperslab_read wanted = {.axis_count = dataset->axis_count + (dataset->element.parts > 1),
                             .element = element_bytes(dataset->element)};
    for (int d = 0; d < wanted.axis_count; d++) {
        wanted.step[d] = 1;
        wanted.indices.hi[d] = d < dataset->axis_count ? dataset->shape[d] : dataset->element.parts;
    }
    return wanted;
}
