/* The one way by which a field's values reach the file. */
#ifndef HBLOCK_WRITE_WRITE_CHUNKS_H
#define HBLOCK_WRITE_WRITE_CHUNKS_H

#include "base/box.h"
#include "write/writer.h"

typedef struct {
    const hblock_field *field; /* Its layout and ghosts are not used. */
    int64_t size[3], chunk[3];
    int64_t block[3]; /* The blocks' common size, or zeros. */
    /* Gives this rank's next part, of whole chunks, or an empty box. The last part is then done. */
    hblock_status (*next_part)(void *context, box_memory *part, hblock_error *error);
    void *context;
    bool reads_parts; /* They come from a file, so ranks may have to take turns. */
} field_output;

/* What HDF5 and MPI allow. */
int64_t most_chunk_bytes(const hblock_writer *writer, int64_t chunk_count);
int64_t count_chunks(const int64_t size[3], const int64_t chunk[3]);
/* Collective. Between them, the ranks must give each chunk once. */
hblock_status write_chunks(const hblock_writer *writer, const field_output *output,
                           hblock_error *error);

#endif
