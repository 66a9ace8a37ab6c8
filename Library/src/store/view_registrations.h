/* The XML file beside a BigDataViewer file, which says where each view lies. */
#ifndef HBLOCK_STORE_VIEW_REGISTRATIONS_H
#define HBLOCK_STORE_VIEW_REGISTRATIONS_H

#include "store/scanned_file.h"

typedef struct {
    double timepoint, setup;
    double affine[3][4]; /* From a sample's indices, and a 1, to its position. */
} view_registration;

/* Reads the XML once for each scan. `views` gets the registrations as doubles, and is empty if
 * there is no such file or it is damaged. It fails only if memory runs out. */
hblock_status read_view_registrations(const scanned_file *file, hblock_attribute *views,
                                      hblock_error *error);

#endif
