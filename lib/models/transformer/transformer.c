/* Making and freeing a transformer. The model itself is in forward.c. */
#include "../../support/fail.h"
#include "state.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static nt_status allocate_rows(nt_transformer *t)
{
    const nt_shape *s = &t->folder.shape;
    size_t queries = s->heads * s->head_dim, keys = s->kv_heads * s->head_dim;
    const struct {
        nt_rows *rows;
        size_t count, width;
    } tables[] = {{&t->gains, 2 * s->layers + 1, s->width},
                  {&t->frequencies, 1, s->head_dim / 2},
                  {&t->read_out, 2, s->width},
                  {&t->batch.hidden, NT_BATCH, s->width},
                  {&t->batch.normed, NT_BATCH, s->width},
                  {&t->batch.queries, NT_BATCH, queries},
                  {&t->batch.keys, NT_BATCH, keys},
                  {&t->batch.values, NT_BATCH, keys},
                  {&t->batch.turns, NT_BATCH, s->head_dim},
                  {&t->batch.attended, NT_BATCH, queries},
                  {&t->batch.attended_arranged, NT_BATCH, queries},
                  {&t->batch.inner, NT_BATCH, s->inner_width}};
    size_t count = sizeof tables / sizeof *tables, total = 0;
    for (size_t i = 0; i < count; i++) {
        tables[i].rows->stride = nt_panels(tables[i].width) * NT_PANEL;
        total += tables[i].count * tables[i].rows->stride;
    }
    t->memory = aligned_alloc(NT_PANEL * sizeof(float), total * sizeof(float));
    if (!t->memory)
        return NT_NO_MEMORY;
    float *next = memset(t->memory, 0, total * sizeof(float));
    for (size_t i = 0; i < count; i++) {
        tables[i].rows->numbers = next;
        next += tables[i].count * tables[i].rows->stride;
    }
    return NT_OK;
}

static void fill_constants(nt_transformer *t)
{
    const nt_shape *s = &t->folder.shape;
    const nt_weights *weights = &t->folder.weights;
    for (size_t i = 0; i < s->layers; i++) {
        nt_tensor_row(&weights->layers[i].attention_norm, 0, nt_row_at(t->gains, 2 * i));
        nt_tensor_row(&weights->layers[i].feed_forward_norm, 0, nt_row_at(t->gains, 2 * i + 1));
    }
    nt_tensor_row(&weights->final_norm, 0, nt_row_at(t->gains, 2 * s->layers));

    /* In floats, as transformers has them: late positions multiply any difference in rounding. */
    for (size_t i = 0; i < s->head_dim / 2; i++)
        t->frequencies.numbers[i] =
            1 / powf((float)s->rope_theta, (float)(2 * i) / (float)s->head_dim);
}

nt_status nt_transformer_open(const char *folder, size_t threads, nt_transformer **transformer,
                              nt_error *error)
{
    *transformer = NULL;
    if (threads > NT_MAX_THREADS)
        return NT_FAIL(error, NT_INVALID, "%zu threads are more than the limit of %d", threads,
                       NT_MAX_THREADS);
    nt_transformer *t = calloc(1, sizeof *t);
    if (!t)
        return nt_plainly(error, NT_NO_MEMORY);
    nt_status status = nt_folder_open(&t->folder, folder, error);
    if (status == NT_OK)
        status = nt_plainly(error, allocate_rows(t));
    if (status == NT_OK)
        status = nt_plainly(error, nt_transformer_set_threads(t, threads));
    if (status != NT_OK) {
        nt_transformer_free(t);
        return status;
    }
    fill_constants(t);
    t->kernels = nt_model_kernels_named(NULL);
    t->cache.shape = &t->folder.shape;
    *transformer = t;
    return NT_OK;
}

void nt_transformer_free(nt_transformer *transformer)
{
    if (!transformer)
        return;
    nt_pool_free(transformer->pool);
    nt_cache_free_spares(&transformer->cache);
    nt_folder_close(&transformer->folder);
    free(transformer->memory);
    free(transformer);
}

nt_status nt_sequence_new(nt_transformer *transformer, nt_sequence **sequence)
{
    const nt_sequence empty = {.transformer = transformer, .cache = &transformer->cache};
    return nt_sequence_fork(&empty, sequence);
}

const nt_shape *nt_transformer_shape(const nt_transformer *transformer)
{
    return &transformer->folder.shape;
}

const nt_weights *nt_transformer_weights(const nt_transformer *transformer)
{
    return &transformer->folder.weights;
}

size_t nt_transformer_threads(const nt_transformer *transformer)
{
    return nt_pool_threads(transformer->pool);
}

nt_status nt_transformer_set_threads(nt_transformer *transformer, size_t threads)
{
    if (threads > NT_MAX_THREADS)
        return NT_INVALID;
    if (threads == 0)
        threads = nt_usable_cores();
    nt_pool *pool = nt_pool_new(threads < NT_MAX_THREADS ? threads : NT_MAX_THREADS);
    if (!pool)
        return NT_NO_MEMORY;
    nt_pool_free(transformer->pool);
    transformer->pool = pool;
    return NT_OK;
}

double nt_transformer_log_total(const nt_transformer *transformer, const float *logits)
{
    return transformer->kernels->log_total(logits, transformer->folder.shape.vocab_size);
}

size_t nt_transformer_cache_bytes(const nt_transformer *transformer)
{
    return nt_cache_bytes_held(&transformer->cache);
}

const char *nt_transformer_instruction_set(const nt_transformer *transformer)
{
    return transformer->kernels->name;
}

nt_status nt_transformer_use_instruction_set(nt_transformer *transformer, const char *name)
{
    const nt_model_kernels *kernels = nt_model_kernels_named(name);
    if (!kernels)
        return NT_INVALID;
    transformer->kernels = kernels;
    return NT_OK;
}

void nt_transformer_set_hooks(nt_transformer *transformer, const nt_hooks *hooks)
{
    transformer->hooks = hooks ? *hooks : (nt_hooks){0};
}
