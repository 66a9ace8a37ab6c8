#ifndef HBLOCK_FRONT_LOADED_PIECE_H
#define HBLOCK_FRONT_LOADED_PIECE_H

#include "base/arena.h"
#include "run/run.h"

/* A piece that has been read, with what is needed to describe it. */
typedef struct {
    const hblock_file *file;
    hblock_piece_request request;
    hblock_mesh mesh;
    const hblock_piece *piece;
    const hblock_mesh_form *form;
    hblock_texts names;    /* Of all fields, as the user sees them. */
    arena *memory;         /* It lasts as long as the output. */
    const int64_t *period; /* As in reader_contents. */
} loaded_piece;

/* Describes the request's field number `index`. Returns false if the step lacks that field. */
static inline bool loaded_field(const loaded_piece *loaded, int index, hblock_array_info *field)
{
    if (!hblock_file_array(loaded->file, loaded->request.arrays[index],
                           loaded->request.selection.step, field))
        return false;
    field->name = loaded->names.items[loaded->request.arrays[index]];
    return true;
}

static inline hblock_output_kind kind_of_output(const hblock_mesh *mesh, bool is_curved)
{
    return is_curved      ? HBLOCK_OUTPUT_CURVED
           : mesh->uneven ? HBLOCK_OUTPUT_RECTILINEAR
                          : HBLOCK_OUTPUT_IMAGE;
}

#endif
