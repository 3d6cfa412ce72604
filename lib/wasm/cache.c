/* The entry points for the KV cache. */
#include "answer.h"
#include "engine.h"

#include <nextok/kv_cache.h>

static nt_status answer_runs(const char *key, size_t prompt, size_t runs, bool cached)
{
    nt_status status = NT_OK;
    uint64_t earlier = 0, total = 0;
    answer_list(key);
    for (size_t run = 1; run <= runs && status == NT_OK; run++) {
        status = nt_kv_computations(prompt, run, cached, &total);
        answer_object(NULL);
        answer_number("computed", (double)(total - earlier));
        answer_number("total", (double)total);
        answer_object_end();
        earlier = total;
    }
    answer_list_end();
    return status;
}

const char *explore_kv_work(size_t prompt, size_t runs)
{
    answer_begin();
    nt_status status = answer_runs("plain", prompt, runs, false);
    return answer_end(status == NT_OK ? answer_runs("cached", prompt, runs, true) : status);
}

const char *explore_kv_size(size_t tokens, size_t layers, size_t kv_heads, size_t head_dim,
                            size_t bytes_per_value)
{
    nt_kv_shape shape = {layers, kv_heads, head_dim, bytes_per_value};
    uint64_t each = 0, all = 0;
    nt_status status = nt_kv_cache_bytes(&shape, 1, &each);
    if (status == NT_OK)
        status = nt_kv_cache_bytes(&shape, tokens, &all);
    answer_begin();
    answer_number("each", (double)each);
    answer_number("bytes", (double)all);
    return answer_end(status);
}
