/* The slice, the contour and the projection, as a plugin's glue runs them. */
#ifndef HBLOCK_TESTING_SERVER_FILTERS_H
#define HBLOCK_TESTING_SERVER_FILTERS_H

#include "front/haloblock_front.h"

#include <cJSON.h>
#include <stdio.h>

/* The filter is made if it is NULL, and keeps the properties that the request does not name. */
hblock_status run_filter(FILE *reply, hblock_filter **filter, hblock_reader *reader,
                         const hblock_comm *world, const cJSON *request, hblock_error *error);

#endif
