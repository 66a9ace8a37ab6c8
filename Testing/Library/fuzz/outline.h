/*
 * Writes an HDF5 file from text, so that a fuzzer changes names, shapes and attributes rather than
 * HDF5's own bytes. Each line is `path|type|shape|values`, or `path@attribute|...`. The type is one
 * of NumPy's letters bBhiqfd, s for text or l for a link. Numbers that are left out count on by 1.
 */
#ifndef HBLOCK_TESTING_OUTLINE_H
#define HBLOCK_TESTING_OUTLINE_H

/* Cuts `outline` up. Lines that HDF5 refuses are passed over. */
void write_outline(const char *path, char *outline);

#endif
