/*
 * On each face of a cube, a line cuts off each stretch of corners that are inside. Two on a
 * diagonal thus stay apart, as in VTK, and both cubes at a face draw the same lines. The lines join
 * into loops, and each loop is a fan of triangles.
 */
#include "jobs/extract/contour/job.h"

#define EDGE_CODES 32

static int edge_between(int corner, int other)
{
    return 4 * (corner & other) + (corner ^ other) / 2;
}

static void link_face(int inside, int axis, int side, int next[EDGE_CODES])
{
    const int u = 1 << (axis + 2 - side) % 3, v = 1 << (axis + 1 + side) % 3, base = side << axis;
    const int ring[4] = {base, base | u, base | u | v, base | v}; /* Anticlockwise from outside. */
    for (int i = 0; i < 4; i++) {
        if (inside >> ring[i] & 1 || !(inside >> ring[(i + 1) % 4] & 1))
            continue;
        int last = i + 1;
        while (inside >> ring[(last + 1) % 4] & 1)
            last++;
        next[edge_between(ring[i], ring[(i + 1) % 4])] =
            edge_between(ring[last % 4], ring[(last + 1) % 4]);
    }
}

static bool share_face(int edge, int other)
{
    return (~(edge / 4 ^ other / 4) & ~(1 << edge % 4) & ~(1 << other % 4) & 7) != 0;
}

/* A diagonal that lay in a face might be drawn by the next cube too. */
static int choose_apex(const int loop[], int length)
{
    for (int apex = 0; apex < length; apex++) {
        bool is_clear = true;
        for (int i = 2; i < length - 1; i++)
            is_clear &= !share_face(loop[apex], loop[(apex + i) % length]);
        if (is_clear)
            return apex;
    }
    return 0;
}

static cube_case make_case(int inside)
{
    cube_case made = {0};
    int next[EDGE_CODES];
    memset(next, -1, sizeof next);
    for (int face = 0; face < 6; face++)
        link_face(inside, face / 2, face % 2, next);
    for (int first = 0; first < EDGE_CODES; first++) {
        int loop[12], length = 0;
        for (int edge = first; next[edge] >= 0;) {
            loop[length] = edge;
            edge = next[edge];
            next[loop[length++]] = -1;
        }
        const int apex = choose_apex(loop, length);
        for (int i = 1; i < length - 1; i++) {
            made.edges[made.count++] = (uint8_t)loop[apex];
            made.edges[made.count++] = (uint8_t)loop[(apex + i) % length];
            made.edges[made.count++] = (uint8_t)loop[(apex + i + 1) % length];
        }
    }
    return made;
}

void make_cases(cube_case cases[256])
{
    for (int inside = 0; inside < 256; inside++)
        cases[inside] = make_case(inside);
}
