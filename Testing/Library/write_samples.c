/* write_samples multiblock|shapes|endless|growing PATH: files for other programs to check. */
#include "samples.h"
#include "steps.h"

#include <math.h>
#include <string.h>

/* What H5Part's H5MultiBlock wrote to the corpus's multiblock_8.h5. */
static void write_multiblock(hblock_writer *writer)
{
    hblock_layout *layout = make_layout((hblock_layout_spec){{12, 10, 8}, 8, .grid = {2, 2, 2}});
    const hblock_field fields[] = {{"f32", HBLOCK_FLOAT32, .layout = layout},
                                   {"f64", HBLOCK_FLOAT64, .layout = layout},
                                   {"i32", HBLOCK_INT32, .layout = layout},
                                   {"i64", HBLOCK_INT64, .layout = layout}};
    for (int step = 0; step < 2; step++) {
        OK(hblock_writer_begin_step(writer, NAN, &error));
        for (int f = 0; f < 4; f++) {
            void **blocks = formula_blocks(&fields[f], step);
            OK(hblock_write_field(writer, &fields[f], blocks, &error));
            free_blocks(blocks);
        }
        OK(hblock_writer_end_step(writer, &error));
    }
    hblock_layout_destroy(&layout);
}

int main(int count, char *words[])
{
    start_ranks();
    REQUIRE(count == 3, "give a kind and a path");
    const bool is_endless = strcmp(words[1], "endless") == 0,
               grows = strcmp(words[1], "growing") == 0;
    hblock_writer *writer = open_writer(
        words[2], (hblock_writer_options){is_endless, .existing = HBLOCK_EXISTING_APPEND});
    hblock_writer_set_sync(writer, grows); /* Its pauses let a reader catch up. */
    if (strcmp(words[1], "multiblock") == 0)
        write_multiblock(writer);
    else
        for (int64_t number = 0; is_endless || grows || number < 2; number++)
            OK(write_step(writer, number, is_endless ? 40 : 4));
    OK(hblock_writer_close(&writer, &error));
    return stop_ranks(0);
}
