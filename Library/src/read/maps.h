/* Finding where a field's values lie, once for all ranks and for all their blocks. */
#ifndef HBLOCK_READ_MAPS_H
#define HBLOCK_READ_MAPS_H

#include "read/reading.h"
#include "view/sampling.h"

/* Collective. Rank 0 describes and maps each component that is one dataset, and tells the others.
 * `part` is the samples that will be read, or NULL for all. It fails only if MPI does. */
hblock_status share_maps(const hblock_comm *comm, reading *shared, const sampled_field *field,
                         const hblock_box *part, hblock_error *error);
/* NULL if nothing has been shared about the block's dataset at the field's step. */
const known_dataset *find_known(const reading *shared, const sampled_field *field,
                                const stored_block *block);

#endif
