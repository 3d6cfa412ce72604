#include "class/similar/traits.h"

#include "class/similar/comments.h"
#include "class/similar/symbols.h"

enum {
    RUN = 8, /* symbols in a trait */
    UNCLAIMED = PARTS
};

/* How surprising a symbol is, by the length of the longest run of the course's code that it ends.
 * One that only goes on with the run before it is hardly surprising at all. */
static const float bits_by_length[RUN] = {10, 6, 4, 3, 2, 2, 1.5F, 1.5F};
#define BITS_OF_GOING_ON 0.5F
#define BITS_OF_WHOLE 2.0F
#define BITS_OF_BEHAVIOUR 14.0F
#define BITS_OF_DIGIT 3.0F

GHashTable *taught_new(void)
{
    return g_hash_table_new(NULL, NULL);
}

/* Fill in the hashes of the runs of 1 to RUN symbols that end at `last`. A variable counts by where
 * it comes again within the run, so a run's hash depends on nothing outside it. */
static void hash_runs(const GArray *symbols, guint last, guint64 hashes[RUN])
{
    guint64 hash = 5;
    for (guint back = 0; back < RUN; back++) {
        const struct symbol *symbol =
            back <= last ? &g_array_index(symbols, struct symbol, last - back) : NULL;
        guint64 next = symbol ? symbol->hash + (symbol->next <= back ? symbol->next : 0) : RUN;
        hashes[back] = hash = hash_extend(hash, next);
    }
}

static guint64 hash_whole(const GArray *symbols)
{
    guint64 hash = 6;
    for (guint i = 0; i < symbols->len; i++) {
        const struct symbol *symbol = &g_array_index(symbols, struct symbol, i);
        hash = hash_extend(hash, symbol->hash + symbol->next);
    }
    return hash;
}

static void teach_symbols(GHashTable *taught, const GArray *symbols)
{
    if (!g_hash_table_add(taught, GSIZE_TO_POINTER(hash_whole(symbols))))
        return;
    for (guint i = 0; i < symbols->len; i++) {
        guint64 hashes[RUN];
        hash_runs(symbols, i, hashes);
        /* Once a run is there, so are its endings. */
        guint length = RUN;
        while (length > 0 && g_hash_table_add(taught, GSIZE_TO_POINTER(hashes[length - 1])))
            length--;
    }
}

void taught_add_source(GHashTable *taught, const char *source)
{
    taught_add_prose(taught, source);
    g_autoptr(GArray) tokens = tokens_read(source);
    g_autoptr(GArray) bodies = bodies_read(tokens);
    for (guint b = 0; b < bodies->len; b++) {
        teach_symbols(taught, g_array_index(bodies, struct body, b).symbols);
        teach_symbols(taught, g_array_index(bodies, struct body, b).idle);
    }
}

static guint8 part_of_function(const struct lesson *lesson, const char *name)
{
    guint position = 0;
    bool found = g_ptr_array_find(lesson->functions, lesson_function(lesson, name), &position);
    return found ? (guint8)MIN(position, PART_OTHER - 1) : UNCLAIMED;
}

/* The part of each body. A helper goes with the first of the lesson's functions that needs it. */
static guint8 *find_parts(const struct lesson *lesson, const GArray *bodies)
{
    guint8 *parts = g_malloc(bodies->len + 1);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    struct body *first = (struct body *)(void *)bodies->data;
    for (guint b = 0; b < bodies->len; b++) {
        parts[b] = part_of_function(lesson, first[b].name->text);
        g_hash_table_insert(by_name, first[b].name->text, first + b);
    }
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    FOR_EACH (const struct function, function, lesson->functions) {
        const struct body *body = g_hash_table_lookup(by_name, function->name);
        for (; body;
             body = waiting->len ? g_ptr_array_steal_index(waiting, waiting->len - 1) : NULL)
            for (const struct token *token = body->name + 1; token < body->close; token++) {
                struct body *used =
                    token->kind == TOKEN_NAME ? g_hash_table_lookup(by_name, token->text) : NULL;
                if (used && parts[used - first] == UNCLAIMED) {
                    parts[used - first] = parts[body - first];
                    g_ptr_array_add(waiting, used);
                }
            }
    }
    for (guint b = 0; b < bodies->len; b++)
        parts[b] = MIN(parts[b], PART_OTHER);
    return parts;
}

struct reading {
    GHashTable *taught;
    GArray *traits;
    const struct token *first;
    guint32 *lines; /* of each token */
    /* For each part, the sums of the hashes of its own functions and of its comments' traits. */
    guint64 code[PARTS], comments[PARTS];
};

static void add_trait(GArray *traits, struct trait trait)
{
    g_array_append_val(traits, trait);
}

/* What a number that the course never uses adds: 1.0137 is odder than 0.3 or 0.999. */
static float bits_of_digits(const struct token *token)
{
    int kinds = 0;
    for (const char *digit = "123456789"; token->kind == TOKEN_NUMBER && *digit; digit++)
        kinds += strchr(token->text, *digit) != NULL;
    return BITS_OF_DIGIT * (float)CLAMP(kinds - 1, 0, 3);
}

static void read_code(struct reading *reading, const GArray *code, guint8 part)
{
    guint64 whole = hash_whole(code);
    if (taught_has(reading->taught, whole))
        return;
    const struct symbol *symbols = (const struct symbol *)(void *)code->data;
    /* Where a blank is left, the code around it may be another release's stub. */
    for (guint i = 0; i < code->len; i++)
        if (strcmp(symbols[i].token->text, "____") == 0)
            return;
    reading->code[part] += whole;
    guint before = RUN;
    const struct token *novel = NULL; /* where the code last left the course's */
    for (guint i = 0; i < code->len; i++) {
        guint64 hashes[RUN];
        hash_runs(code, i, hashes);
        guint known = MIN(before + 1, RUN);
        while (known > 0 && !taught_has(reading->taught, hashes[known - 1]))
            known--;
        if (known < RUN) {
            novel = known > before && novel ? novel : symbols[i].token;
            float bits = known > before ? BITS_OF_GOING_ON : bits_by_length[known];
            bits += known == 0 ? bits_of_digits(novel) : 0;
            add_trait(reading->traits,
                      (struct trait){hashes[RUN - 1], bits, reading->lines[novel - reading->first],
                                     TRAIT_CODE, part, false});
        }
        before = known;
    }
}

/* Read the comments, and note the line of each token. A comment goes with the function that it is
 * in, or else with the next. */
static void read_gaps(struct reading *reading, const char *source, const GArray *bodies,
                      const guint8 *parts)
{
    guint32 line = 1;
    guint body = 0;
    for (const struct token *token = reading->first;; token++) {
        if (body < bodies->len && token > g_array_index(bodies, struct body, body).close)
            body++;
        struct gap gap = {.start = source + token[-1].end,
                          .end = source + token->start,
                          .line = line,
                          .part = body < bodies->len ? parts[body] : PART_OTHER,
                          .opens_file = token == reading->first,
                          .in_function = token->in_function};
        comments_read(reading->taught, gap, reading->traits);
        if (token->kind == TOKEN_END)
            break;
        line += line_ends(gap.start, source + token->end);
        reading->lines[token - reading->first] = line;
    }
    for (guint i = 0; i < reading->traits->len; i++) {
        const struct trait *trait = &g_array_index(reading->traits, struct trait, i);
        reading->comments[trait->part] += trait->hash;
    }
}

GArray *traits_read(GHashTable *taught, const struct lesson *lesson, const char *source)
{
    g_autoptr(GArray) tokens = tokens_read(source);
    g_autoptr(GArray) bodies = bodies_read(tokens);
    g_autofree guint8 *parts = find_parts(lesson, bodies);
    g_autofree guint32 *lines = g_new0(guint32, tokens->len);
    GArray *traits = g_array_new(FALSE, FALSE, sizeof(struct trait));
    struct reading reading = {
        .taught = taught, .traits = traits, .first = tokens_first(tokens), .lines = lines};
    read_gaps(&reading, source, bodies, parts);
    for (guint b = 0; b < bodies->len; b++) {
        read_code(&reading, g_array_index(bodies, struct body, b).symbols, parts[b]);
        read_code(&reading, g_array_index(bodies, struct body, b).idle, PART_OTHER);
    }

    /* Choices that are each common may be rare together, which only a trait of the whole can show.
     */
    guint64 key = hash_text(lesson->id);
    for (guint part = 0; part < PART_OTHER; part++) {
        guint64 code = hash_extend(hash_text(lesson->id) + part, reading.code[part]);
        if (reading.code[part])
            add_trait(traits,
                      (struct trait){code, BITS_OF_WHOLE, 0, TRAIT_CODE, (guint8)part, false});
        if (reading.comments[part])
            add_trait(traits, (struct trait){hash_extend(code, reading.comments[part]),
                                             BITS_OF_WHOLE, 0, TRAIT_COMMENT, (guint8)part, false});
        key = hash_extend(key, code);
    }
    add_trait(traits, (struct trait){.hash = key, .kind = TRAIT_KEY});
    return traits;
}

void traits_add_behaviour(GArray *traits, const struct lesson *lesson, const char *function,
                          const char *outcome)
{
    guint8 part = part_of_function(lesson, function);
    struct trait trait = {.hash = hash_extend(hash_text(function), hash_text(outcome)),
                          .bits = BITS_OF_BEHAVIOUR,
                          .kind = TRAIT_BEHAVIOUR,
                          .part = MIN(part, PART_OTHER)};
    g_array_insert_val(traits, traits->len - 1, trait);
}
