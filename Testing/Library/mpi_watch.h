/* Counts MPI's objects and collective calls, through its profiling interface. */
#ifndef HBLOCK_TESTING_MPI_WATCH_H
#define HBLOCK_TESTING_MPI_WATCH_H

/* MPI keeps its objects in tables of its own, so LeakSanitizer would not see ours leak. */
void require_no_mpi_objects(void);
/* The collective calls that this rank has made since it was last asked. */
long take_collective_count(void);

#endif
