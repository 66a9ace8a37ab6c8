#include "store/read_job.h"

void job_advance(read_job *job, int64_t samples)
{
    job->samples_done += samples;
    if (!job->options.progress || job->samples_wanted < job->samples_done)
        return;
    const double fraction = (double)job->samples_done / (double)job->samples_wanted;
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
