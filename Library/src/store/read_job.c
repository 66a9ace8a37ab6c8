#include "store/direct/chunk_workers.h"

#include <math.h>

void job_advance(read_job *job, int64_t samples)
{
    job->samples_done += samples;
    if (!job->options.progress || job->samples_wanted == 0)
        return;
    /* A rank that decodes whole chunks may read more than it keeps. */
    const double fraction = fmin((double)job->samples_done / (double)job->samples_wanted, 1);
    if (fraction >= job->reported + 0.02) {
        job->reported = fraction;
        job->options.progress(fraction, job->options.progress_context);
    }
}

void job_took_path(read_job *job, hblock_path path, const char *reason)
{
    if (path >= job->cost.path) { /* The slower path is the one to tell of. */
        job->cost.path = path;
        job->cost.reason = reason;
    }
}
