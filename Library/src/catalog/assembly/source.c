#include "catalog/assembly/assemble.h"

static const char *kept(builder *b, const char *text)
{
    return text ? text_of(b, "%s", text) : NULL;
}

void keep_source(builder *b)
{
    const hblock_run_options *user = b->run_options;
    const char **folders = NEW(b, const char *, user->data_folder_count + 1);
    for (size_t i = 0; i < user->data_folder_count; i++)
        folders[i] = kept(b, user->data_folders[i]);
    hblock_run_options options = {sizeof options,
                                  user->file,
                                  .extra_index = user->extra_index,
                                  .only_named_files = true,
                                  .system = user->system,
                                  .data_folders = folders,
                                  .data_folder_count = user->data_folder_count};
    options.file.axis_order = kept(b, user->file.axis_order);
    for (int a = 0; a < 3; a++)
        options.file.coordinates[a] = kept(b, user->file.coordinates[a]);
    b->catalog->source = (catalog_source){b->run_files.items, b->run_files.count, b->files_by_path,
                                          options, NEW(b, uint64_t, b->run_files.count)};
}
