#include "site/packet.h"

#include "../../lib/support/text.h"
#include "../../lib/wasm/engine.h"

#include <nextok/columns.h>
#include <stdlib.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

static void put(GByteArray *packet, const void *bytes, size_t size)
{
    g_byte_array_append(packet, bytes, (guint)size);
}

static void put_count(GByteArray *packet, uint64_t count)
{
    put(packet, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
}

static void put_number(GByteArray *packet, double number)
{
    put(packet, &number, sizeof number);
}

static void put_text(GByteArray *packet, const char *text)
{
    put(packet, text, strlen(text) + 1);
}

static void put_row(GByteArray *packet, const nt_distribution *row)
{
    put_count(packet, PACKET_ROW);
    put_count(packet, row->n);
    for (size_t i = 0; i < row->n; i++)
        put(packet, &(float){(float)row->logits[i]}, sizeof(float));
}

static void put_tree(GByteArray *packet, const nt_branch *branches, size_t n)
{
    put_count(packet, PACKET_TREE);
    put_count(packet, n);
    for (const nt_branch *branch = branches; branch < branches + n; branch++) {
        put_count(packet, branch->parent == NT_PROMPT ? 0 : branch->parent + 1);
        put_count(packet, branch->is_end);
        put_number(packet, branch->logprob);
        put_text(packet, branch->is_end ? "" : branch->text);
    }
}

static void put_grammar(GByteArray *packet, const nt_grammar *grammar)
{
    put_count(packet, PACKET_GRAMMAR);
    put_count(packet, grammar->sentences);
    put_count(packet, grammar->seed);
    put_count(packet, grammar->seed >> 32);
    put_number(packet, grammar->mix);
    put_text(packet, grammar->start[0]);
    put_text(packet, grammar->start[1]);
    put_count(packet, grammar->slot_count);
    for (size_t s = 0; s < grammar->slot_count; s++) {
        const nt_slot *slot = &grammar->slots[s];
        put_count(packet, slot->n);
        for (size_t i = 0; i < slot->n; i++) {
            put_text(packet, slot->words[i]);
            put_number(packet, slot->probs[i]);
        }
    }
}

GByteArray *packet_of(const nt_data *data)
{
    if (data->kind == NT_DATA_CLASSIFICATIONS)
        return NULL;
    GByteArray *packet = g_byte_array_new();
    if (data->kind == NT_DATA_DISTRIBUTION)
        put_row(packet, &data->distribution);
    else if (data->kind == NT_DATA_TREE)
        put_tree(packet, data->branches, data->branch_count);
    else
        put_grammar(packet, &data->grammar);
    return packet;
}

/* text as one of the library's nt_text_add_ functions shows it. */
static json_t *shown(void (*add)(nt_text *, const char *), const char *text)
{
    nt_text marked = {0};
    add(&marked, text);
    json_t *json = json_string(marked.bytes ? marked.bytes : "");
    free(marked.bytes);
    return json;
}

/* "labels" has each token by itself, with its spaces marked; "texts" has it as part of a text. */
static void describe_tokens(json_t *set, const nt_data *data, const nt_model *model)
{
    json_t *labels = json_array(), *texts = json_array();
    for (int32_t id = 0; (size_t)id < nt_model_vocab_size(model); id++) {
        const char *text = nt_model_text(model, id);
        json_array_append_new(labels, shown(nt_text_add_token, text));
        if (data->kind != NT_DATA_DISTRIBUTION)
            json_array_append_new(texts, shown(nt_text_add_prose, text));
    }
    json_object_set_new(set, "labels", labels);
    json_object_set_new(set, "texts", texts);
    const char *prompt =
        data->kind == NT_DATA_GRAMMAR ? data->grammar.start[1] : nt_model_prompt(model);
    json_object_set_new(set, "prompt", shown(nt_text_add_prose, prompt));
    json_object_set_new(set, "slots", json_integer((json_int_t)data->grammar.slot_count));
    json_set_text(set, "separator", nt_model_separator(model));
}

json_t *packet_describe(const char *name, GError **error)
{
    nt_data *data = NULL;
    nt_model *model = NULL;
    nt_error why = {""};
    json_t *set = NULL;
    if (nt_data_load("data", name, &data, &why) == NT_OK &&
        nt_data_model(data, &model, &why) == NT_OK) {
        g_autoptr(GByteArray) packet = packet_of(data);
        g_autofree char *coded = g_base64_encode(packet->data, packet->len);
        set = json_pack("{ss}", "packet", coded);
        json_set_text(set, "origin", data->origin);
        json_set_text(set, "model", data->model);
        json_set_text(set, "credit", data->credit);
        describe_tokens(set, data, model);
    } else {
        (void)fail_with(error, "an explorer needs the data set %s: %s", name, why.message);
    }
    nt_model_free(model);
    nt_data_free(data);
    return set;
}
