#include "weights.h"

#include "../../support/fail.h"
#include "../../support/floats.h"
#include "numbers.h"
#include <stdio.h>

#define EMBEDDING "model.embed_tokens.weight"
#define UNEMBEDDING "lm_head.weight"

/* Keeps the first failure, so that a run of look-ups needs one check at its end. */
typedef struct tensor_finder {
    nt_tensor_list *list;
    const char *folder;
    nt_weights *weights;
    nt_error *error;
    nt_status status;
} tensor_finder;

enum {
    VECTOR = 0 /* in place of a number of rows */
};

static bool read_type(const char *dtype, nt_number_type *type)
{
    static const char *const names[] = {[NT_BF16] = "BF16", [NT_F16] = "F16", [NT_F32] = "F32"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        *type = (nt_number_type)i;
        if (strcmp(dtype, names[i]) == 0)
            return true;
    }
    return false;
}

static nt_status check_tensor(const tensor_finder *finder, const nt_stored_tensor *stored,
                              size_t rows, nt_tensor *tensor)
{
    if (!read_type(stored->dtype, &tensor->type))
        return NT_FAIL(finder->error, NT_BAD_DATA,
                       "%s: %s holds %s numbers, and only BF16, F16 and F32 are supported",
                       finder->folder, stored->name, stored->dtype);
    bool fits = rows == VECTOR ? stored->rank == 1 && stored->sizes[0] == tensor->columns
                               : stored->rank == 2 && stored->sizes[0] == rows &&
                                     stored->sizes[1] == tensor->columns;
    if (!fits)
        return NT_FAIL(finder->error, NT_BAD_DATA,
                       "%s: %s does not have the shape that config.json gives it, %zu x %zu",
                       finder->folder, stored->name, tensor->rows, tensor->columns);
    if (stored->bytes != (uint64_t)tensor->rows * tensor->columns * nt_number_bytes(tensor->type))
        return NT_FAIL(finder->error, NT_BAD_DATA,
                       "%s: %s is damaged: its %zu bytes do not match its shape", finder->folder,
                       stored->name, stored->bytes);
    return NT_OK;
}

static nt_tensor find(tensor_finder *finder, const char *name, size_t rows, size_t columns)
{
    nt_tensor tensor = {.rows = rows == VECTOR ? 1 : rows, .columns = columns};
    if (finder->status != NT_OK)
        return tensor;
    nt_stored_tensor *stored = nt_tensor_list_find(finder->list, name);
    if (!stored) {
        finder->status =
            NT_FAIL(finder->error, NT_BAD_DATA, "%s: the weights lack %s", finder->folder, name);
        return tensor;
    }
    finder->status = check_tensor(finder, stored, rows, &tensor);
    tensor.data = stored->data;
    stored->is_used = true;
    finder->weights->parameters += tensor.rows * tensor.columns;
    finder->weights->bytes += stored->bytes;
    return tensor;
}

static nt_tensor find_in_layer(tensor_finder *finder, size_t layer, const char *part, size_t rows,
                               size_t columns)
{
    char name[96];
    snprintf(name, sizeof name, "model.layers.%zu.%s.weight", layer, part);
    return find(finder, name, rows, columns);
}

static void find_layer(tensor_finder *finder, const nt_shape *s, size_t i, nt_layer *layer)
{
    size_t queries = s->heads * s->head_dim, keys = s->kv_heads * s->head_dim;
    layer->attention_norm = find_in_layer(finder, i, "input_layernorm", VECTOR, s->width);
    layer->query = find_in_layer(finder, i, "self_attn.q_proj", queries, s->width);
    layer->key = find_in_layer(finder, i, "self_attn.k_proj", keys, s->width);
    layer->value = find_in_layer(finder, i, "self_attn.v_proj", keys, s->width);
    layer->output = find_in_layer(finder, i, "self_attn.o_proj", s->width, queries);
    layer->feed_forward_norm =
        find_in_layer(finder, i, "post_attention_layernorm", VECTOR, s->width);
    layer->gate = find_in_layer(finder, i, "mlp.gate_proj", s->inner_width, s->width);
    layer->up = find_in_layer(finder, i, "mlp.up_proj", s->inner_width, s->width);
    layer->down = find_in_layer(finder, i, "mlp.down_proj", s->width, s->inner_width);
}

/* A tied matrix may be saved under both names, and old files hold the rotary frequencies, which
 * follow from the config. Ignoring any other tensor, such as a bias, would give wrong logits. */
static bool is_redundant(const char *name)
{
    return strcmp(name, UNEMBEDDING) == 0 || strstr(name, ".rotary_emb.inv_freq");
}

nt_status nt_weights_find(nt_tensor_list *list, const nt_config *config, const char *folder,
                          nt_layer *layers, nt_weights *weights, nt_error *error)
{
    const nt_shape *s = &config->shape;
    *weights = (nt_weights){.layers = layers};
    tensor_finder finder = {list, folder, weights, error, NT_OK};
    bool has_one_name = config->is_tied && !nt_tensor_list_find(list, EMBEDDING) &&
                        nt_tensor_list_find(list, UNEMBEDDING);
    weights->embedding =
        find(&finder, has_one_name ? UNEMBEDDING : EMBEDDING, s->vocab_size, s->width);
    for (size_t i = 0; i < s->layers; i++)
        find_layer(&finder, s, i, &layers[i]);
    weights->final_norm = find(&finder, "model.norm.weight", VECTOR, s->width);
    weights->unembedding =
        config->is_tied ? weights->embedding : find(&finder, UNEMBEDDING, s->vocab_size, s->width);

    for (size_t i = 0; finder.status == NT_OK && i < list->count; i++)
        if (!list->tensors[i].is_used && !is_redundant(list->tensors[i].name))
            return NT_FAIL(error, NT_BAD_DATA,
                           "%s: the weights hold %.100s, which is no part of the model that "
                           "config.json describes",
                           folder, list->tensors[i].name);
    return finder.status;
}

void nt_tensor_row(const nt_tensor *tensor, size_t row, float *out)
{
    size_t row_bytes = tensor->columns * nt_number_bytes(tensor->type);
    const unsigned char *from = (const unsigned char *)tensor->data + row * row_bytes;
    if (tensor->type == NT_F32) {
        memcpy(out, from, row_bytes);
        return;
    }
    for (size_t i = 0; i < tensor->columns; i++) {
        uint16_t bits;
        memcpy(&bits, from + i * sizeof bits, sizeof bits);
        out[i] = tensor->type == NT_BF16 ? nt_from_bfloat16(bits) : nt_from_float16(bits);
    }
}
