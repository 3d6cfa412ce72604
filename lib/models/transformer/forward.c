/* The model. Read nt_forward and run_layer, near the end, first.
 *
 * Each step is a job for the pool of threads, cut into tasks: groups of tokens, heads, or panels of
 * a matrix's rows. One task computes each number from start to finish, in an order that is fixed,
 * and that is why the threads and the batch cannot change its bits. */
#include "forward.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

typedef struct pass {
    nt_transformer *transformer;
    const nt_shape *shape;
    const nt_model_kernels *kernels;
    nt_activations rows;
    nt_batch_slot *slots;
    size_t count;
    size_t layer;
    const nt_layer *weights; /* of that layer */
    atomic_bool is_finite;
} pass;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void run_tasks(pass *p, nt_task *task, size_t count)
{
    nt_pool_run(p->transformer->pool, task, p, count);
}

/* ---- Steps that treat each token alone. ---- */

#define TOKENS_PER_TASK 16

typedef void token_step(const pass *p, size_t token);

typedef struct token_job {
    const pass *pass;
    token_step *step;
} token_job;

static void token_task(void *context, size_t index)
{
    const token_job *job = context;
    size_t first = index * TOKENS_PER_TASK;
    for (size_t i = first; i < smaller(first + TOKENS_PER_TASK, job->pass->count); i++)
        job->step(job->pass, i);
}

static void for_each_token(const pass *p, token_step *step)
{
    nt_pool_run(p->transformer->pool, token_task, &(token_job){p, step},
                (p->count + TOKENS_PER_TASK - 1) / TOKENS_PER_TASK);
}

/* Start a token's hidden state as its row of the embedding, and find its position's angles. */
static void embed(const pass *p, size_t token)
{
    const nt_batch_slot *slot = &p->slots[token];
    nt_tensor_row(&p->transformer->folder.weights.embedding,
                  (size_t)slot->sequence->tokens[slot->position], nt_row_at(p->rows.hidden, token));
    float *turns = nt_row_at(p->rows.turns, token);
    size_t pairs = p->shape->head_dim / 2;
    for (size_t i = 0; i < pairs; i++) {
        float angle = (float)slot->position * p->transformer->frequencies.numbers[i];
        turns[i] = cosf(angle);
        turns[pairs + i] = sinf(angle);
    }
}

static void normalize(const pass *p, size_t token, size_t norm)
{
    p->kernels->normalize(nt_row_at(p->rows.hidden, token), nt_row_at(p->transformer->gains, norm),
                          p->shape->width, (float)p->shape->norm_epsilon,
                          nt_row_at(p->rows.normed, token));
}

static void normalize_for_attention(const pass *p, size_t token)
{
    normalize(p, token, 2 * p->layer);
}

static void normalize_for_feed_forward(const pass *p, size_t token)
{
    normalize(p, token, 2 * p->layer + 1);
}

static void normalize_for_logits(const pass *p, size_t token)
{
    normalize(p, token, 2 * p->shape->layers);
}

/* Mark the queries and keys with the token's position, and cache its keys and values. */
static void rotate_and_store(const pass *p, size_t token)
{
    const nt_shape *s = p->shape;
    const nt_batch_slot *slot = &p->slots[token];
    const float *turns = nt_row_at(p->rows.turns, token);
    float *keys = nt_row_at(p->rows.keys, token);
    p->kernels->rotate(nt_row_at(p->rows.queries, token), s->heads, s->head_dim, turns);
    p->kernels->rotate(keys, s->kv_heads, s->head_dim, turns);
    nt_sequence_store(slot->sequence, p->layer, slot->position, keys,
                      nt_row_at(p->rows.values, token));
}

static void arrange_attended(const pass *p, size_t token)
{
    p->kernels->arrange(nt_row_at(p->rows.attended, token), p->rows.attended.stride,
                        nt_row_at(p->rows.attended_arranged, token));
}

/* ---- Steps that multiply by a matrix. A task takes one panel of its rows, for all tokens. ---- */

static void multiply(const pass *p, const nt_tensor *matrix, size_t panel, nt_rows inputs,
                     nt_panel *out)
{
    p->kernels->multiply(matrix, panel * NT_PANEL, inputs.numbers, inputs.stride, p->count, out);
}

/* The panels of the three matrices are numbered one after another. */
static void project_task(void *context, size_t panel)
{
    const pass *p = context;
    const nt_tensor *matrices[] = {&p->weights->query, &p->weights->key, &p->weights->value};
    const nt_rows outputs[] = {p->rows.queries, p->rows.keys, p->rows.values};
    size_t which = 0;
    while (which < 2 && panel >= nt_panels(matrices[which]->rows))
        panel -= nt_panels(matrices[which++]->rows);
    nt_panel products[NT_BATCH];
    multiply(p, matrices[which], panel, p->rows.normed, products);
    for (size_t i = 0; i < p->count; i++)
        memcpy(nt_row_at(outputs[which], i) + panel * NT_PANEL, &products[i], sizeof products[i]);
}

static void add_to_hidden(const pass *p, const nt_tensor *matrix, size_t panel, nt_rows inputs)
{
    nt_panel products[NT_BATCH];
    multiply(p, matrix, panel, inputs, products);
    for (size_t i = 0; i < p->count; i++)
        p->kernels->add(&products[i], nt_row_at(p->rows.hidden, i) + panel * NT_PANEL);
}

static void output_task(void *context, size_t panel)
{
    const pass *p = context;
    add_to_hidden(p, &p->weights->output, panel, p->rows.attended_arranged);
}

static void gate_task(void *context, size_t panel)
{
    const pass *p = context;
    nt_panel gates[NT_BATCH], ups[NT_BATCH];
    multiply(p, &p->weights->gate, panel, p->rows.normed, gates);
    multiply(p, &p->weights->up, panel, p->rows.normed, ups);
    for (size_t i = 0; i < p->count; i++)
        p->kernels->gate(&gates[i], &ups[i], nt_row_at(p->rows.inner, i) + panel * NT_PANEL);
}

static void down_task(void *context, size_t panel)
{
    const pass *p = context;
    add_to_hidden(p, &p->weights->down, panel, p->rows.inner);
}

static void logits_task(void *context, size_t panel)
{
    pass *p = context;
    nt_panel products[NT_BATCH];
    multiply(p, &p->transformer->folder.weights.unembedding, panel, p->rows.normed, products);
    size_t first = panel * NT_PANEL, count = smaller(NT_PANEL, p->shape->vocab_size - first);
    for (size_t i = 0; i < p->count; i++) {
        memcpy(p->slots[i].logits + first, &products[i], count * sizeof(float));
        if (!p->kernels->is_finite(&products[i]))
            p->is_finite = false;
    }
}

/* ---- Attention. ---- */

/* Neighbouring tokens of a prompt attend together, since they read the same keys and values. A few
 * tokens stay apart, to give more threads a share. Either way each computes the same. */
typedef struct attention_job {
    const pass *pass;
    size_t group_count;
    size_t group_starts[NT_BATCH + 1];
} attention_job;

/* A task takes one group of tokens, and those of their heads that share a key and value head. */
static void attention_task(void *context, size_t index)
{
    const attention_job *job = context;
    const pass *p = job->pass;
    const nt_shape *s = p->shape;
    size_t kv_head = index / job->group_count, group = index % job->group_count;
    size_t first = job->group_starts[group], end = job->group_starts[group + 1];
    size_t heads = s->heads / s->kv_heads, start = kv_head * heads * s->head_dim;
    const nt_history history = {.blocks = p->slots[first].sequence->blocks,
                                .page_start = nt_page_start(s, p->layer, kv_head),
                                .length = p->slots[end - 1].position + 1,
                                .dim = s->head_dim};
    const nt_queries queries = {.numbers = nt_row_at(p->rows.queries, first) + start,
                                .tokens = end - first,
                                .stride = p->rows.queries.stride,
                                .heads = heads};
    p->kernels->attend(&history, &queries, nt_row_at(p->rows.attended, first) + start);
}

static void attend(const pass *p)
{
    attention_job job = {.pass = p};
    size_t most = smaller(NT_ATTENDING_TOKENS, 1 + p->count / NT_ATTENDING_TOKENS);
    for (size_t i = 0, first = 0; i < p->count; i++)
        if (i == 0 || i - first == most || p->slots[i].sequence != p->slots[first].sequence)
            job.group_starts[job.group_count++] = first = i;
    job.group_starts[job.group_count] = p->count;
    nt_pool_run(p->transformer->pool, attention_task, &job, job.group_count * p->shape->kv_heads);
}

static void attend_through_hook(const pass *p, const nt_hooks *hooks)
{
    const nt_shape *s = p->shape;
    for (size_t token = 0; token < p->count; token++) {
        for (size_t i = 0; i < s->heads; i++) {
            size_t kv_head = i / (s->heads / s->kv_heads);
            const nt_head head = {.sequence = p->slots[token].sequence,
                                  .position = p->slots[token].position,
                                  .layer = p->layer,
                                  .head = i,
                                  .kv_head = kv_head,
                                  .dim = s->head_dim,
                                  .query = nt_row_at(p->rows.queries, token) + i * s->head_dim,
                                  .key = nt_row_at(p->rows.keys, token) + kv_head * s->head_dim,
                                  .value =
                                      nt_row_at(p->rows.values, token) + kv_head * s->head_dim};
            hooks->attend(hooks->context, &head,
                          nt_row_at(p->rows.attended, token) + i * s->head_dim);
        }
    }
}

/* ---- The whole pass. ---- */

static void move_row(nt_rows rows, size_t from, size_t to)
{
    memmove(nt_row_at(rows, to), nt_row_at(rows, from), rows.stride * sizeof(float));
}

/* Go on with only the tokens whose logits are wanted. */
static void drop_unwanted(pass *p)
{
    size_t kept = 0;
    for (size_t i = 0; i < p->count; i++) {
        if (!p->slots[i].logits)
            continue;
        move_row(p->rows.hidden, i, kept);
        move_row(p->rows.queries, i, kept);
        p->slots[kept++] = p->slots[i];
    }
    p->count = kept;
}

static void run_layer(pass *p)
{
    const nt_shape *s = p->shape;
    const nt_layer *w = p->weights;
    const nt_hooks *hooks = &p->transformer->hooks;

    /* Each token makes queries, keys and values from its hidden state. */
    for_each_token(p, normalize_for_attention);
    run_tasks(p, project_task, nt_panels(w->query.rows) + 2 * nt_panels(w->key.rows));
    for_each_token(p, rotate_and_store);

    /* Later tokens need nothing more from the last layer than those keys and values. */
    if (p->layer + 1 == s->layers && !hooks->attend && !hooks->after_layer)
        drop_unwanted(p);
    if (p->count == 0)
        return;

    /* It gathers from the tokens up to itself, and adds what it found to its hidden state. */
    if (hooks->attend)
        attend_through_hook(p, hooks);
    else
        attend(p);
    for_each_token(p, arrange_attended);
    run_tasks(p, output_task, nt_panels(s->width));

    /* The feed-forward step widens the state, gates it, narrows it again and adds that too. */
    for_each_token(p, normalize_for_feed_forward);
    run_tasks(p, gate_task, nt_panels(s->inner_width));
    run_tasks(p, down_task, nt_panels(s->width));

    for (size_t i = 0; hooks->after_layer && i < p->count; i++)
        hooks->after_layer(hooks->context, p->slots[i].sequence, p->slots[i].position, p->layer,
                           nt_row_at(p->rows.hidden, i));
}

static void write_logits(pass *p)
{
    for_each_token(p, normalize_for_logits);
    run_tasks(p, logits_task, nt_panels(p->shape->vocab_size));
}

static pass new_pass(nt_transformer *transformer, nt_batch_slot *slots, size_t count)
{
    return (pass){.transformer = transformer,
                  .shape = &transformer->folder.shape,
                  .kernels = transformer->kernels,
                  .rows = transformer->batch,
                  .slots = slots,
                  .count = count,
                  .is_finite = true};
}

bool nt_forward(nt_transformer *transformer, nt_batch_slot *slots, size_t count)
{
    pass p = new_pass(transformer, slots, count);
    for_each_token(&p, embed);
    for (p.layer = 0; p.layer < p.shape->layers; p.layer++) {
        p.weights = &transformer->folder.weights.layers[p.layer];
        run_layer(&p);
    }
    drop_unwanted(&p);
    if (p.count > 0)
        write_logits(&p);
    return p.is_finite;
}

void nt_transformer_read_out(nt_transformer *transformer, const float *hidden, float *logits)
{
    nt_batch_slot slot = {0};
    slot.logits = logits;
    pass p = new_pass(transformer, &slot, 1);
    p.rows.hidden.numbers = nt_row_at(transformer->read_out, 0);
    p.rows.normed.numbers = nt_row_at(transformer->read_out, 1);
    memcpy(p.rows.hidden.numbers, hidden, p.shape->width * sizeof *hidden);
    write_logits(&p);
}
