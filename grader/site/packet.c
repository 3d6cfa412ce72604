#include "site/packet.h"

#include "support/text.h"
#include "wasm/engine.h"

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
static char *shown(void (*add)(nt_text *, const char *), const char *text)
{
    nt_text marked = {0};
    add(&marked, text);
    char *copy = g_strdup(marked.bytes ? marked.bytes : "");
    free(marked.bytes);
    return copy;
}

static DEFINE_SCHEMA(page_data_schema, struct page_data,
                     {"name", TEXT_AT(struct page_data, name), MEMBER_ALWAYS},
                     {"packet", TEXT_AT(struct page_data, packet), MEMBER_ALWAYS},
                     {"origin", TEXT_AT(struct page_data, origin), MEMBER_ALWAYS},
                     {"model", TEXT_AT(struct page_data, model), MEMBER_ALWAYS},
                     {"credit", TEXT_AT(struct page_data, credit), MEMBER_ALWAYS},
                     {"labels", TEXTS_AT(struct page_data, labels), MEMBER_ALWAYS},
                     {"texts", TEXTS_AT(struct page_data, texts), MEMBER_ALWAYS},
                     {"prompt", TEXT_AT(struct page_data, prompt), MEMBER_ALWAYS},
                     {"slots", INT_AT(struct page_data, slots), MEMBER_ALWAYS},
                     {"separator", TEXT_AT(struct page_data, separator), MEMBER_ALWAYS});

static struct page_data *describe(const char *name, const nt_data *data, const nt_model *model)
{
    struct page_data *set = record_new(&page_data_schema);
    g_autoptr(GByteArray) packet = packet_of(data);
    g_free(set->packet);
    set->packet = g_base64_encode(packet->data, packet->len);
    for (int32_t id = 0; (size_t)id < nt_model_vocab_size(model); id++) {
        g_ptr_array_add(set->labels, shown(nt_text_add_token, nt_model_text(model, id)));
        if (data->kind != NT_DATA_DISTRIBUTION)
            g_ptr_array_add(set->texts, shown(nt_text_add_prose, nt_model_text(model, id)));
    }
    g_autofree char *prompt =
        shown(nt_text_add_prose,
              data->kind == NT_DATA_GRAMMAR ? data->grammar.start[1] : nt_model_prompt(model));
    record_set(&set->name, name);
    record_set(&set->origin, data->origin);
    record_set(&set->model, data->model);
    record_set(&set->credit, data->credit);
    record_set(&set->prompt, prompt);
    record_set(&set->separator, nt_model_separator(model));
    set->slots = (int)data->grammar.slot_count;
    return set;
}

struct page_data *page_data_read(const char *name, GError **error)
{
    nt_data *data = NULL;
    nt_model *model = NULL;
    nt_error why = {""};
    struct page_data *set = NULL;
    if (nt_data_load("data", name, &data, &why) == NT_OK &&
        nt_data_model(data, &model, &why) == NT_OK)
        set = describe(name, data, model);
    else
        (void)fail_with(error, "an explorer needs the data set %s: %s", name, why.message);
    nt_model_free(model);
    nt_data_free(data);
    return set;
}
