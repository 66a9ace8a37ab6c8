#include "catalog/assembly/assemble.h"

void keep_source(builder *b)
{
    catalog_source *source = &b->catalog->source;
    *source = (catalog_source){b->run_files.items, b->run_files.count, b->files_by_path,
                               *b->settings, NEW(b, uint64_t, b->run_files.count)};
    source->settings.only_named_files = true;
    source->settings.vectors.count = 0; /* Their parts and the mask may lie in other files. */
    source->settings.mask.count = 0;
}
