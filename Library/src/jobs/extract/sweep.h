/* Going through the parts of one field that an image needs: bricks, or leaves at their levels. */
#ifndef HBLOCK_JOBS_EXTRACT_SWEEP_H
#define HBLOCK_JOBS_EXTRACT_SWEEP_H

#include "jobs/extract/extract.h"

/* Bricks share no sample. Leaves of points share those on their faces. */
typedef struct {
    const selected_mesh *mesh; /* At its level. */
    int level;
    const stored_field *stored;
    box_memory values, marks;
    uint8_t missing_marks; /* The file's own ghost marks that make a sample missing, or 0. */
} field_part;

typedef struct {
    const extract_source *from;
    const source_field *field; /* One of the source's, or a copy with fewer samples. */
    size_t number;             /* Its place among them. */
    /* NULL, or shrinks a box to the samples that are needed. False if none is. */
    bool (*trim)(const selected_mesh *mesh, hblock_box *box, const void *context);
    /* It is called on threads. False if memory runs out. */
    bool (*take)(const field_part *part, void *context);
    void *context;
    int column_axis; /* If it can, one thread takes a column of bricks along it, in order. Or -1. */
} sweep;

/* Collective. */
hblock_status sweep_field(const sweep *plan, hblock_error *error);

/* One component of samples along x, as a picture shows it. */
void load_samples(const field_part *part, const int64_t first[3], int component, int64_t count,
                  double values[]);

/* Whether its values can be used as they lie. */
static inline bool is_plain(const field_part *part, hblock_type type)
{
    return part->stored->type == type && !part->missing_marks &&
           !part->stored->turning.negates_third;
}

#endif
