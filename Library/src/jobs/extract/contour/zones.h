/*
 * The cubes of a uniform mesh are cut into zones, each with a range of values. An inner zone needs
 * the samples of one brick. The others are thin seams, and need a piece of each of several bricks.
 */
#ifndef HBLOCK_JOBS_EXTRACT_CONTOUR_ZONES_H
#define HBLOCK_JOBS_EXTRACT_CONTOUR_ZONES_H

#include "jobs/extract/contour/job.h"
#include "read/bricks.h"

/* Along one axis, the samples that one zone needs of one brick. Three runs make a piece. */
typedef struct {
    int64_t zone, brick;
    int64_t slot;             /* Its number among the runs of its brick. */
    int64_t lo, hi;           /* Samples. */
    int64_t core_lo, core_hi; /* Those that are corners of the zone's cubes, if any are. */
    int64_t shift;            /* From a sample to its node, across a periodic seam. */
    bool is_inner;
} axis_run;

typedef struct {
    int64_t *cuts;                       /* The first cube of each zone, and then the end. */
    axis_run *runs;                      /* By zone. */
    const axis_run **by_brick;           /* The same. */
    int64_t *zone_firsts, *brick_firsts; /* Where each one starts in those lists. */
} zone_axis;

typedef struct {
    contour_job *job;
    bricks all;
    int rank, ranks;
    int64_t counts[3];
    zone_axis axes[3];
    /* For each of this rank's bricks, NULL or the address of each piece, if that was kept. */
    char ***kept;
    bool *is_wanted; /* For each of them too, if the ranges were known. */
    atomic_int_fast64_t kept_bytes;
} zoning;

typedef struct {
    const axis_run *runs[3];
} zone_piece;

/* ---- zones.c --------------------------------------------------------------------------------- */

/* It needs `job` and `all`, and fits the bricks to the mesh's points. */
hblock_status cut_zones(zoning *zones, hblock_error *error);

static inline int64_t zone_count(const zoning *zones)
{
    return zones->counts[0] * zones->counts[1] * zones->counts[2];
}

static inline int64_t zone_of(const zoning *zones, zone_piece piece)
{
    return (piece.runs[2]->zone * zones->counts[1] + piece.runs[1]->zone) * zones->counts[0] +
           piece.runs[0]->zone;
}

static inline int64_t brick_of(const zoning *zones, zone_piece piece)
{
    const int64_t *counts = zones->all.counts;
    return (piece.runs[2]->brick * counts[1] + piece.runs[1]->brick) * counts[0] +
           piece.runs[0]->brick;
}

static inline bool is_inner(zone_piece piece)
{
    return piece.runs[0]->is_inner && piece.runs[1]->is_inner && piece.runs[2]->is_inner;
}

/* Gives one of a zone's pieces. False if it has not so many. */
bool piece_of_zone(const zoning *zones, int64_t zone, int64_t number, zone_piece *piece);
/* A piece's number among those of its brick. */
int64_t slot_of(const zoning *zones, zone_piece piece);
/* A packed piece has each channel in turn. */
int64_t piece_bytes(const zoning *zones, zone_piece piece);
void pack_piece(const zoning *zones, zone_piece piece, const box_memory brick[], char *packed);
/* `packed` has each of the zone's pieces. If it is NULL, the worker has just read their brick. */
hblock_status march_zone(const zoning *zones, worker *own, int64_t zone, char *const packed[],
                         hblock_error *error);

/* ---- seams.c --------------------------------------------------------------------------------- */

/* Collective. It needs the ranges of all zones. */
hblock_status march_seams(zoning *zones, hblock_error *error);

#endif
