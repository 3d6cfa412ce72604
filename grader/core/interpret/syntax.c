#include "core/interpret/syntax.h"

#include <limits.h>

#define NUMBER_TYPE(kind, is_signed, size, name)            \
    {                                                       \
        kind, is_signed, size, size, name, NULL, NULL, NULL \
    }
const struct c_type c_void = NUMBER_TYPE(C_VOID, false, 1, "void");
const struct c_type c_bool = NUMBER_TYPE(C_BOOL, false, 1, "bool");
const struct c_type c_char = NUMBER_TYPE(C_INTEGER, CHAR_MIN < 0, 1, "char");
const struct c_type c_signed_char = NUMBER_TYPE(C_INTEGER, true, 1, "signed char");
const struct c_type c_unsigned_char = NUMBER_TYPE(C_INTEGER, false, 1, "unsigned char");
const struct c_type c_short = NUMBER_TYPE(C_INTEGER, true, 2, "short");
const struct c_type c_unsigned_short = NUMBER_TYPE(C_INTEGER, false, 2, "unsigned short");
const struct c_type c_int = NUMBER_TYPE(C_INTEGER, true, 4, "int");
const struct c_type c_unsigned = NUMBER_TYPE(C_INTEGER, false, 4, "unsigned int");
const struct c_type c_long = NUMBER_TYPE(C_INTEGER, true, 8, "long");
const struct c_type c_size = NUMBER_TYPE(C_INTEGER, false, 8, "size_t");
const struct c_type c_float = NUMBER_TYPE(C_FLOAT, true, 4, "float");
const struct c_type c_double = NUMBER_TYPE(C_FLOAT, true, 8, "double");
const struct c_type c_long_double = NUMBER_TYPE(C_FLOAT, true, sizeof(long double), "long double");
const struct c_type c_void_pointer = {.kind = C_POINTER, .size = 8, .align = 8, .base = &c_void};
const struct c_type c_string = {.kind = C_POINTER, .size = 8, .align = 8, .base = &c_char};

enum {
    PIECE_SIZE = 1 << 16,
    TEXT_WIDTH = 60
};

/* Follow the preprocessor's marks, such as `# 12 "exercise"`, from line to line. */
static void find_origins(struct unit *unit)
{
    struct origin origin = {1, false};
    const char *line = unit->text;
    const char *searched = line; /* for the end of that line */
    for (guint i = 0; i < unit->tokens->len; i++) {
        const char *token = unit->text + g_array_index(unit->tokens, struct token, i).start;
        for (const char *end; (end = memchr(searched, '\n', (size_t)(token - searched)));
             line = searched = end + 1) {
            char *rest = NULL;
            int marked = g_str_has_prefix(line, "# ")
                             ? (int)MIN(g_ascii_strtoull(line + 2, &rest, 10), 1000000)
                             : 0;
            origin = rest ? (struct origin){marked, g_str_has_prefix(rest, " \"" OWN_FILE "\"")}
                          : (struct origin){origin.line + 1, origin.own};
        }
        searched = token;
        g_array_append_val(unit->origins, origin);
    }
}

static gboolean add_character(const GMatchInfo *match, GString *text, G_GNUC_UNUSED void *data)
{
    g_autofree char *digits = g_match_info_fetch(match, 1);
    g_string_append_unichar(text, (gunichar)g_ascii_strtoull(digits, NULL, 16));
    return FALSE;
}

struct unit *unit_new(const char *text)
{
    struct unit *unit = g_new0(struct unit, 1);
    /* gcc spells out the letters of a name that are not ASCII. */
    g_autoptr(GRegex) spelt =
        g_regex_new("(?<!\\\\)\\\\U(000[[:xdigit:]]{5})", G_REGEX_RAW, 0, NULL);
    unit->text = g_regex_replace_eval(spelt, text, -1, 0, 0, add_character, NULL, NULL);
    unit->tokens = tokens_read(unit->text);
    unit->origins = g_array_new(FALSE, FALSE, sizeof(struct origin));
    unit->library = g_hash_table_new(g_str_hash, g_str_equal);
    unit->pointers = g_hash_table_new(NULL, NULL);
    unit->names = g_string_chunk_new(1024);
    unit->memory = g_ptr_array_new_with_free_func(g_free);
    unit->lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    unit->routines = unit_list(unit);
    unit->statics = unit_list(unit);
    find_origins(unit);
    return unit;
}

void unit_free(struct unit *unit)
{
    FOR_EACH (const struct variable, variable, unit->statics)
        g_bytes_unref(variable->text);
    g_ptr_array_unref(unit->lists);
    g_ptr_array_unref(unit->memory);
    g_hash_table_unref(unit->library);
    g_hash_table_unref(unit->pointers);
    g_string_chunk_free(unit->names);
    g_array_unref(unit->origins);
    g_array_unref(unit->tokens);
    g_free(unit->text);
    g_free(unit);
}

void *unit_alloc(struct unit *unit, size_t size)
{
    size = (size + 8) & ~(size_t)7;
    if (size > unit->room) {
        unit->room = MAX(size, PIECE_SIZE);
        g_ptr_array_add(unit->memory, g_malloc0(unit->room));
    }
    unit->room -= size;
    unit->used += size;
    return (char *)unit->memory->pdata[unit->memory->len - 1] + unit->room;
}

GPtrArray *unit_list(struct unit *unit)
{
    GPtrArray *list = g_ptr_array_new();
    g_ptr_array_add(unit->lists, list);
    return list;
}

const char *unit_name(struct unit *unit, const char *name)
{
    return g_string_chunk_insert_const(unit->names, name);
}

struct routine *unit_routine(const struct unit *unit, const char *name)
{
    struct routine *found = NULL;
    FOR_EACH (struct routine, routine, unit->routines)
        found = routine->body && strcmp(routine->name, name) == 0 ? routine : found;
    return found;
}

const struct c_type *c_pointer_to(struct unit *unit, const struct c_type *base)
{
    struct c_type *type = g_hash_table_lookup(unit->pointers, base);
    if (!type) {
        type = unit_alloc(unit, sizeof *type);
        *type = c_void_pointer;
        type->base = base;
        g_hash_table_insert(unit->pointers, (void *)base, type);
    }
    return type;
}

struct node *node_new(struct unit *unit, enum node_kind kind, int count, struct node *const *kids)
{
    struct node *node = unit_alloc(unit, sizeof *node + (size_t)count * sizeof(void *));
    *node = (struct node){.kind = kind,
                          .count = count,
                          .kids = (struct node **)(node + 1),
                          .type = &c_void,
                          .own = true};
    for (int i = 0; kids && i < count; i++)
        node->kids[i] = kids[i];
    return node;
}

struct node *node_constant(struct unit *unit, const struct c_type *type, union value value)
{
    struct node *node = node_new(unit, NODE_CONSTANT, 0, NULL);
    node->type = type;
    node->value = value;
    return node;
}

char *node_text(const struct node *node)
{
    GString *text = g_string_new(NULL);
    for (const struct token *token = node->first; token && token <= node->last; token++) {
        bool spaced = token > node->first && token[-1].end < token->start;
        g_string_append(g_string_append(text, spaced ? " " : ""), token->text);
        if (text->len > TEXT_WIDTH && token < node->last) {
            g_string_append(text, " ...");
            break;
        }
    }
    return g_string_free(text, FALSE);
}

int token_line(const struct unit *unit, const struct token *token)
{
    size_t place = (size_t)(token - &g_array_index(unit->tokens, struct token, 0));
    return g_array_index(unit->origins, struct origin, place).line;
}

int node_last_line(const struct unit *unit, const struct node *node)
{
    return node->last ? token_line(unit, node->last) : node->line;
}

bool node_holds(const struct node *tree, const struct node *node)
{
    bool holds = tree == node;
    for (int i = 0; !holds && i < tree->count; i++)
        holds = node_holds(tree->kids[i], node);
    return holds;
}

bool node_uses(const struct node *tree, const struct variable *variable)
{
    bool uses = tree->kind == NODE_VARIABLE && tree->variable == variable;
    for (int i = 0; !uses && i < tree->count; i++)
        uses = node_uses(tree->kids[i], variable);
    return uses;
}

bool nodes_alike(const struct node *a, const struct node *b)
{
    bool named = a->kind == NODE_VARIABLE || a->kind == NODE_ROUTINE || a->kind == NODE_STRING;
    bool typed = a->kind == NODE_CAST || a->kind == NODE_SIZEOF;
    bool alike = a->kind == b->kind && a->op == b->op && a->count == b->count &&
                 a->value.u == b->value.u && (!named || a->variable == b->variable) &&
                 (!typed || a->operand == b->operand);
    for (int i = 0; alike && i < a->count; i++)
        alike = nodes_alike(a->kids[i], b->kids[i]);
    return alike;
}
