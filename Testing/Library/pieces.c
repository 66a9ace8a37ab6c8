#include "pieces.h"

#include "front/reader.h"

#include <stdlib.h>

void set_all(hblock_reader *reader, const char *const settings[])
{
    OK(settings_parse(&reader->run->settings, settings, &error));
    reader->is_stale = true;
}

hblock_reader *new_reader(const char *path, const char *const settings[])
{
    hblock_reader *reader;
    OK(hblock_reader_create(&reader, &error));
    hblock_reader_put_text(reader, "FileName", path);
    set_all(reader, settings);
    return reader;
}

hblock_status read_piece(hblock_reader *reader, int ghost_levels)
{
    const hblock_update update = {my_rank, rank_count, .ghost_levels = ghost_levels};
    return hblock_reader_read(reader, world, &update, &error);
}

const hblock_file *run_of(const hblock_reader *reader)
{
    return reader->run;
}

int64_t held_blocks(const hblock_reader *reader)
{
    return reader->piece.held.block_count;
}

hblock_box box_of(const hblock_reader *reader, int64_t block, bool on_cells, bool with_ghosts)
{
    return reader->blocks[block].boxes[with_ghosts][on_cells];
}

hblock_cost cost_of(const hblock_reader *reader)
{
    return reader->piece.held.arrays->cost;
}

hblock_status table_of_output(const hblock_reader *reader, const hblock_table_request *request,
                              hblock_table **made)
{
    const int64_t count = hblock_reader_output(reader)->block_count;
    hblock_input_block *blocks = calloc((size_t)count + 1, sizeof *blocks);
    for (int64_t b = 0; b < count; b++)
        blocks[b] = (hblock_input_block){hblock_reader_block(reader, b), reader->blocks[b].arrays};
    const hblock_input input = {blocks, count, .field_data = reader->output.field_data};
    const hblock_status status = hblock_table_of_input(world, request, &input, made, &error);
    free(blocks);
    return status;
}

const double *column_of(const hblock_table *made, const char *name)
{
    const hblock_output_array *column;
    for (int i = 0; (column = hblock_table_column(made, i)); i++)
        if (strcmp(column->name, name) == 0)
            return column->values;
    give_up(__FILE__, __LINE__, "there is no column %s", name);
}
