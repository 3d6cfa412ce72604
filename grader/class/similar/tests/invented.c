#include "class/similar/tests/invented.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/edit/solution.h"
#include "core/edit/tokens.h"

#include <math.h>

enum {
    STYLES = 12,
    RING_FROM = 100, /* students */
    RING_COPIERS = 5
};

static const char *const remarks[] = {
    "TODO: clean this up before handing it in",
    "not sure that this is right, but it passes the tests",
    "loop over all of the tokens and handle each one in turn",
    "I followed the hint for this part",
    "edge case: be careful when there is only one element",
    "this took me far too long to figure out",
    "see the lecture notes for why this works",
    "keep track of the best one that we have seen so far",
    "fixed the off by one error here",
    "there is probably a faster way to do this, but n is small",
    "first set everything up, then do the real work in the loop below",
    "checked by hand against the example in the comment above"};

static GPtrArray *texts_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

GPtrArray *labelled_answers(const struct lesson *lesson, const char *set, bool only_free)
{
    g_autofree char *path = g_strdup_printf("solutions/%s/wrong/%s.txt", lesson->id, set);
    g_autofree char *marked = file_read(path, NULL);
    g_autofree char *text = text_replace(marked ? marked : "", " *//!$", "");
    g_auto(GStrv) pieces =
        g_regex_split_simple("^// (stub|free), .*\n", text, G_REGEX_MULTILINE, 0);
    GPtrArray *answers = texts_new();
    for (guint i = 1; i + 1 < g_strv_length(pieces); i += 2)
        if (!only_free || strcmp(pieces[i], "free") == 0)
            g_ptr_array_add(answers, g_strdup(pieces[i + 1]));
    return answers;
}

/* The variables, parameters and static functions that a file declares. */
static GHashTable *names_to_change(const GArray *tokens)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    bool is_static = false;
    for (const struct token *token = tokens_first(tokens); token->kind != TOKEN_END; token++) {
        is_static = token_is(token, "static") || (is_static && !token_is(token, "{ ;"));
        const struct token *type = token - 1;
        while (token_is(type, "* const"))
            type--;
        if (token->kind == TOKEN_NAME && (is_static || !token_is(token + 1, "(")) &&
            token_is(type, "int double float bool char long unsigned size_t uint64_t"))
            g_hash_table_add(names, token->text);
    }
    return names;
}

char *disguised(const char *source, guint flags, guint32 seed)
{
    g_autoptr(GArray) tokens = tokens_read(source);
    g_autoptr(GHashTable) names = names_to_change(tokens);
    GString *copy = g_string_new(NULL);
    for (const struct token *token = tokens_first(tokens);; token++) {
        g_autofree char *gap = g_strndup(source + token[-1].end, token->start - token[-1].end);
        bool has_comment = strchr(gap, '/');
        if (has_comment && flags & DISGUISE_NO_COMMENTS) {
            g_autofree char *bare = text_replace(gap, "(?s:/\\*.*?\\*/)|//.*", " ");
            g_string_append(copy, bare);
        } else if (flags & DISGUISE_LAYOUT && !has_comment && !strchr(gap, '#')) {
            g_string_append(copy, token_is(token - 1, "; { }") && strchr(gap, '\n') ? "\n\t" : " ");
        } else {
            g_string_append(copy, gap);
        }
        if (token->kind == TOKEN_END)
            break;
        if (g_hash_table_contains(names, token->text) && !token_is(token - 1, ". -> struct"))
            g_string_append_printf(copy, "v%x", (g_str_hash(token->text) + seed) % 0xFFFFF);
        else
            g_string_append(copy, token->text);
        if (flags & DISGUISE_PADDING && !token->in_function && token[1].in_function)
            g_string_append_printf(copy, " int spare = %u; (void)spare;", seed % 1000);
    }
    if (flags & DISGUISE_PADDING)
        g_string_append_printf(copy, "\nint unused(int x) { return x %% %u ? x << 2 : ~x; }\n",
                               2 + seed % 1000);
    return g_string_free(copy, FALSE);
}

/* What the students of one lesson draw on. Each list starts with the solution. */
struct pool {
    GPtrArray *files;
    GPtrArray *functions; /* for each of the lesson's, a GPtrArray of its different texts */
};

static void pool_add(struct pool *pool, const struct lesson *lesson, const char *answer)
{
    g_ptr_array_add(pool->files, g_strdup(answer));
    for (guint i = 0; i < lesson->functions->len; i++) {
        const struct function *function = lesson->functions->pdata[i];
        GPtrArray *texts = pool->functions->pdata[i];
        g_autofree char *text = source_function(answer, function->name);
        if (text && !g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
            g_ptr_array_add(texts, g_steal_pointer(&text));
    }
}

static struct pool pool_read(const struct lesson *lesson)
{
    struct pool pool = {texts_new(),
                        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    for (guint i = 0; i < lesson->functions->len; i++)
        g_ptr_array_add(pool.functions, texts_new());
    g_autofree char *marked = file_read(lesson->solution, NULL);
    g_autofree char *bare = text_replace(marked, "(?s:/\\*!.*?\\*/)", "");
    g_autofree char *solution = source_plain(bare);
    pool_add(&pool, lesson, solution);
    g_autoptr(GPtrArray) answers = labelled_answers(lesson, "tuning", false);
    FOR_EACH (const char, answer, answers)
        pool_add(&pool, lesson, answer);
    return pool;
}

static const char *draw(const GPtrArray *texts, enum habit habit, guint style, GRand *random)
{
    if (habit == HABIT_STYLED && g_rand_double(random) < 0.7)
        return texts->pdata[style % texts->len];
    double place =
        pow(g_rand_double(random), habit == HABIT_SKEWED || habit == HABIT_FILES ? 4 : 1);
    return texts->pdata[(guint)(place * texts->len)];
}

static char *innocent_file(const struct pool *pool, enum habit habit, guint student, GRand *random)
{
    guint style = student % STYLES;
    GString *file = g_string_new(habit == HABIT_FILES ? draw(pool->files, habit, 0, random)
                                                      : pool->files->pdata[0]);
    FOR_EACH (const GPtrArray, texts, habit == HABIT_FILES ? NULL : pool->functions) {
        g_autoptr(GString) text = g_string_new(draw(texts, habit, style, random));
        if (g_rand_double(random) < 0.2) {
            const char *remark = remarks[g_rand_int_range(random, 0, G_N_ELEMENTS(remarks))];
            g_autofree char *line = g_strdup_printf("\n    // %s\n", remark);
            g_string_insert(text, (gssize)text->len - 1, line);
        }
        g_string_replace(file, texts->pdata[0], text->str, 1);
    }
    g_autofree char *heading = g_strdup_printf("// Name: Student %u\n", student);
    return g_string_free(g_string_prepend(file, heading), FALSE);
}

static char **file_at(const struct invented *class, guint student, guint lesson)
{
    return &class->files[(size_t)student * class->lessons->len + lesson];
}

static void plant(struct invented *class, guint author, guint copier, enum plant kind, guint lesson,
                  GRand *random)
{
    class->authors[copier] = author;
    class->plants[copier] = kind;
    guint flags = (guint)g_rand_int_range(random, 0, DISGUISES);
    for (guint i = 0; i < class->lessons->len; i++) {
        if (kind < PLANT_PLAIN && i != lesson)
            continue;
        g_free(*file_at(class, copier, i));
        *file_at(class, copier, i) =
            disguised(*file_at(class, author, i), flags, g_rand_int(random));
    }
}

/* Start the last function with a check that never fires, and ten words at random. */
static void add_own_touch(char **file, GRand *random)
{
    g_autoptr(GString) touch = g_string_new("{\n    //");
    for (int i = 0; i < 10; i++) {
        g_auto(GStrv) words =
            g_strsplit(remarks[g_rand_int_range(random, 0, G_N_ELEMENTS(remarks))], " ", -1);
        g_string_append_printf(touch, " %s",
                               words[g_rand_int_range(random, 0, (gint32)g_strv_length(words))]);
    }
    g_string_append_printf(touch, "\n    if (sizeof(long) > %d) exit(%d);\n",
                           g_rand_int_range(random, 9, 999), g_rand_int_range(random, 9, 99));
    g_autoptr(GArray) tokens = tokens_read(*file);
    const struct token *close = &g_array_index(tokens, struct token, tokens->len - 2);
    const struct token *open = close + close->partner;
    char *touched =
        g_strdup_printf("%.*s%s%s", (int)open->start, *file, touch->str, *file + open->end);
    g_free(*file);
    *file = touched;
}

static void plant_copies(struct invented *class, GRand *random)
{
    g_autofree guint *order = g_new0(guint, class->students);
    for (guint i = 0; i < class->students; i++) {
        guint place = (guint)g_rand_int_range(random, 0, (gint32)i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    const guint *next = order;
    guint lessons = class->lessons->len;
    guint first = (guint)g_rand_int_range(random, 0, (gint32)lessons);
    for (guint i = 0; i < lessons && i < MAX(class->students / 50, 1); i++) {
        guint lesson = (first + i) % lessons, author = *next++;
        g_autoptr(GPtrArray) own =
            labelled_answers(class->lessons->pdata[lesson], "held-out", true);
        g_free(*file_at(class, author, lesson));
        *file_at(class, author, lesson) =
            g_strdup(own->pdata[g_rand_int_range(random, 0, (gint32)own->len)]);
        bool ring = i == 0 && class->students >= RING_FROM;
        for (guint n = ring ? RING_COPIERS : 1; n > 0; n--)
            plant(class, author, *next++, ring ? PLANT_RING : PLANT_LESSON, lesson, random);
    }
    for (guint i = 0; i < (class->students + 30) / 50; i++, next += 2) {
        enum plant kind = g_rand_boolean(random) ? PLANT_MARKED : PLANT_PLAIN;
        for (guint lesson = 0; kind == PLANT_MARKED && lesson < lessons; lesson++)
            add_own_touch(file_at(class, next[0], lesson), random);
        plant(class, next[0], next[1], kind, 0, random);
    }
}

struct invented *invented_new(const GPtrArray *lessons, guint students, enum habit habit,
                              guint32 seed)
{
    struct invented *class = g_new(struct invented, 1);
    *class =
        (struct invented){lessons, students, g_new0(char *, (size_t)students * lessons->len + 1),
                          links_new(students), g_new0(enum plant, students)};
    GRand *random = g_rand_new_with_seed(seed);
    for (guint i = 0; i < lessons->len; i++) {
        struct pool pool = pool_read(lessons->pdata[i]);
        for (guint student = 0; student < students; student++)
            *file_at(class, student, i) = innocent_file(&pool, habit, student, random);
        g_ptr_array_unref(pool.files);
        g_ptr_array_unref(pool.functions);
    }
    plant_copies(class, random);
    g_rand_free(random);
    return class;
}

void invented_free(struct invented *class)
{
    g_strfreev(class->files);
    g_free(class->authors);
    g_free(class->plants);
    g_free(class);
}

GArray *pairs_among(GHashTable *taught, const GPtrArray *lessons, char *const *files,
                    guint students)
{
    g_autoptr(TraitIndex) index = index_new(students, lessons->len);
    for (guint student = 0; student < students; student++) {
        for (guint i = 0; i < lessons->len; i++) {
            g_autoptr(GArray) traits = traits_read(taught, lessons->pdata[i], *files++);
            index_add(index, student, student, i, traits);
        }
    }
    index_finish(index);
    return pairs_find(index);
}

guint findings_add(struct findings *findings, const struct invented *class, const GArray *pairs)
{
    for (guint i = 0; i < class->students; i++)
        findings->copiers[class->plants[i]]++;
    guint innocent = 0;
    for (guint i = 0; i < pairs->len; i++) {
        const struct pair *pair = &g_array_index(pairs, struct pair, i);
        guint author = class->authors[pair->one];
        if (author != class->authors[pair->other])
            innocent++;
        else if (author == pair->one || author == pair->other)
            findings->found[class->plants[pair->one + pair->other - author]]++;
    }
    return innocent;
}
