/* What the user should know about a run before loading it. */
#ifndef HBLOCK_FRONT_SUMMARY_H
#define HBLOCK_FRONT_SUMMARY_H

#include "front/contents.h"

/* Sets the summary and the region's bounds. It serves after a failure too, if the run is open. */
void summarise(reader_contents *contents);

#endif
