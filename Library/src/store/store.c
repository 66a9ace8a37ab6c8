#include "store/store.h"

#include <stdio.h>
#include <string.h>

void storage_add_filter(storage *stored, const char *name)
{
    const size_t used = strlen(stored->filters);
    snprintf(stored->filters + used, sizeof stored->filters - used, "%s%s", used ? ", " : "", name);
    stored->is_encoded = true;
}
