/* Times the library's cuts. A handout builds library_absent.c instead. */
#include "student/lab/library.h"

#include <glib.h>
#include <math.h>
#include <nextok/sampler.h>
#include <time.h>

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double time_library(const double *logits, size_t n, size_t k, double p, int runs)
{
    g_autofree float *row = g_new(float, n);
    for (size_t i = 0; i < n; i++)
        row[i] = (float)logits[i];
    nt_params params = nt_default_params();
    params.top_k = k;
    params.top_p = p;
    nt_sampler *sampler = NULL;
    if (nt_sampler_new(&params, n, 0, &sampler) != NT_OK)
        return NAN;

    /* A pick's time depends on its random number, so a run is the mean of several picks. */
    const int picks = 16;
    double best = NAN;
    for (int run = 0; run < runs; run++) {
        nt_sampler_reseed(sampler, 0);
        nt_status status = NT_OK;
        double start = cpu_seconds();
        for (int pick = 0; pick < picks && status == NT_OK; pick++)
            status = nt_sampler_pick(sampler, row, &(int32_t){0});
        if (status == NT_OK)
            best = fmin(best, (cpu_seconds() - start) / picks);
    }
    nt_sampler_free(sampler);
    return best;
}
