#include "author/stale.h"

#include "author/readme.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <nextok/data.h>
#include <nextok/rank.h>

enum {
    MOST_TOKENS = 50, /* of a longer distribution, only the leading ones are remembered */
    LEADING_TOKENS = 5,
    SMALL_TREE = 200,  /* a tree of more branches is remembered... */
    SHALLOW_STEPS = 3, /* ...to this depth */
    PHRASE_SPACES = 2  /* a text with so many is too long to be typed by chance */
};

/* How likely a lesson is to mean the set's word when it has one that is spelt the same. */
enum weight {
    FORGOTTEN,
    MINOR, /* in the tail of a recording, which is full of plain English */
    MAJOR
};

#define OPENS "(?:[`\"*_]|\u201c)(?: |\u2423)?"
#define CLOSES "[.,]?(?:[`\"*_]|\u201d)"
#define LETTER "[\\w\\x80-\\xff]"

struct word {
    char *text;
    bool major;
};

struct word_set {
    char *name;
    GPtrArray *words; /* of struct word: those that a lesson might quote */
    GHashTable *all;  /* every text that the data set has now; NULL in a set from the file */
};

struct words_file {
    GPtrArray *sets;
};

static void clear_set(void *set)
{
    g_clear_pointer(&((struct word_set *)set)->all, g_hash_table_unref);
}

static DEFINE_SCHEMA(word_schema, struct word, {"text", TEXT_AT(struct word, text)},
                     {"", FLAG_AT(struct word, major)});
static DEFINE_SCHEMA_WITH(set_schema, struct word_set, clear_set,
                          {"name", TEXT_AT(struct word_set, name)},
                          {"", NAMED_AT(struct word_set, words, word_schema)});
static DEFINE_SCHEMA(words_file_schema, struct words_file, FORMAT_MEMBER, GENERATED_MEMBER,
                     {"sets", NAMED_AT(struct words_file, sets, set_schema), MEMBER_ALWAYS});

/* A file that someone wrote, with all that is generated or marked as its own blanked out. */
struct lesson_file {
    const struct lesson *lesson;
    char *path, *text;
    bool uses_set; /* its lesson uses the data set that is being compared */
};

struct search {
    GPtrArray *files;      /* of struct lesson_file */
    const GPtrArray *sets; /* of struct word_set, as they are now */
    GString *problems, *notes;
};

static void add_word(struct word_set *set, const char *text, enum weight weight)
{
    static GRegex *is_word;
    if (!is_word)
        is_word = g_regex_new("^(?!#\\d+$|<end>$).*\\pL", 0, 0, NULL);
    g_autofree char *bare = g_strstrip(text_safe(text));
    if (!g_regex_match(is_word, bare, 0, NULL))
        return;
    g_hash_table_add(set->all, g_strdup(bare));
    if (weight == FORGOTTEN)
        return;
    struct word *word = records_find(set->words, bare);
    if (!word) {
        g_ptr_array_add(set->words, word = record_new(&word_schema));
        record_set(&word->text, bare);
    }
    word->major |= weight == MAJOR;
}

static size_t depth_of(const nt_data *data, size_t branch)
{
    size_t depth = 0;
    for (; branch != NT_PROMPT; branch = data->branches[branch].parent)
        depth++;
    return depth;
}

static struct word_set *words_of(const nt_data *data, const char *name)
{
    struct word_set *set = record_new(&set_schema);
    record_set(&set->name, name);
    set->all = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    enum weight tail = strcmp(data->origin, "recorded") == 0 ? MINOR : MAJOR;
    add_word(set, data->prompt, MAJOR);
    add_word(set, data->model, MAJOR);
    const nt_distribution *row = &data->distribution;
    g_autofree size_t *order = g_new0(size_t, row->n + 1);
    if (row->n > 0 && nt_rank(row->logits, row->n, order) == NT_OK)
        for (size_t i = 0; i < row->n; i++)
            add_word(set, row->labels[order[i]],
                     i < LEADING_TOKENS      ? MAJOR
                     : row->n <= MOST_TOKENS ? tail
                                             : FORGOTTEN);
    for (size_t i = 0; i < data->branch_count; i++) {
        size_t depth = depth_of(data, i);
        bool near = data->branch_count <= SMALL_TREE || depth <= SHALLOW_STEPS;
        add_word(set, data->branches[i].text ? data->branches[i].text : "",
                 depth == 1 ? MAJOR
                 : near     ? tail
                            : FORGOTTEN);
    }
    for (size_t i = 0; i < data->grammar.slot_count; i++)
        for (size_t j = 0; j < data->grammar.slots[i].n; j++)
            add_word(set, data->grammar.slots[i].words[j], MAJOR);
    for (size_t i = 0; i < data->classification_count; i++) {
        add_word(set, data->classifications[i].text, MAJOR);
        add_word(set, data->classifications[i].label, MAJOR);
    }
    return set;
}

static gboolean keep_newlines(const GMatchInfo *match, GString *out, G_GNUC_UNUSED void *data)
{
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_string_append_c(out, '@');
    for (const char *c = whole; (c = strchr(c, '\n')); c++)
        g_string_append_c(out, '\n');
    return FALSE;
}

static char *without_generated(const char *text)
{
    g_autoptr(GRegex) regex =
        g_regex_new("(?s:<!--=.*?<!--/-->)|^.*(?:<!--own-->|/\\* own \\*/).*(?:\\n.+)*",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_eval(regex, text, -1, 0, 0, keep_newlines, NULL, NULL);
}

static void free_lesson_file(void *file)
{
    g_free(((struct lesson_file *)file)->path);
    g_free(((struct lesson_file *)file)->text);
    g_free(file);
}

static GPtrArray *read_lesson_files(const struct course *course)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(free_lesson_file);
    FOR_EACH (const struct lesson, lesson, course->lessons) {
        char *paths[] = {lesson_path(lesson, "lessons", "README.md"),
                         lesson_path(lesson, "lessons", "lesson.json"),
                         lesson_path(lesson, "lessons", "tree.c"),
                         lesson_path(lesson, "solutions", "figures.c"),
                         lesson_path(lesson, "solutions", "mistakes.json"),
                         g_strdup(lesson->solution)};
        for (size_t j = 0; j < G_N_ELEMENTS(paths); j++) {
            g_autofree char *text = file_read(paths[j], NULL);
            struct lesson_file file = {lesson, paths[j], without_generated(text ? text : ""),
                                       false};
            g_ptr_array_add(files, g_memdup2(&file, sizeof file));
        }
    }
    return files;
}

/* Whether a lesson's text, visible cases or figures name a data set. */
static bool lesson_uses(const struct lesson *lesson, const char *set)
{
    static const char *const files[][2] = {
        {"lessons", "README.md"}, {"lessons", "cases.json"}, {"solutions", "figures.c"}};
    g_autofree char *pattern = g_strdup_printf("(<!--=\\Q%s\\E[.:]|\"\\Q%s\\E\")", set, set);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = lesson_path(lesson, files[i][0], files[i][1]);
        g_autofree char *text = file_read(path, NULL);
        g_autofree char *found = text ? text_match(text, pattern) : NULL;
        if (found)
            return true;
    }
    return false;
}

/* A pattern that is run over every lesson's files, so it is worth optimising. */
static GRegex *search_pattern(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, NULL);
}

/* Report each line of a file on which the pattern starts to match, and return whether one does. */
static bool report_lines(GString *report, const struct lesson_file *file, const GRegex *regex,
                         const char *advice)
{
    g_autoptr(GMatchInfo) match = NULL;
    int reported = 0;
    for (g_regex_match(regex, file->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        int line = readme_line(file->text, file->text + start);
        if (report && line != reported)
            g_string_append_printf(report, "%s:%d: %s\n", file->path, line, advice);
        reported = line;
    }
    return reported > 0;
}

/* Whether a set that the lesson uses has this word, so that the lesson may mean that one. */
static bool is_in_use(const struct search *search, const struct lesson *lesson, const char *word)
{
    FOR_EACH (const struct word_set, set, search->sets)
        if (records_find(set->words, word) && lesson_uses(lesson, set->name))
            return true;
    return false;
}

/* A phrase, or a word that a README quotes, is surely the set's and stops the run. A word in
 * running text gets a note, unless it is ordinary enough for lessons without the set to say it. */
static void find_former(const struct search *search, const char *set, const char *word, bool major)
{
    g_autofree char *escaped = g_regex_escape_string(word, -1);
    g_autofree char *core = text_replace(escaped, "\\s+", "(?:\\\\s|\\\\n *[>*])+");
    g_autofree char *bare_text = g_strdup_printf("(?i)(?<!" LETTER ")%s(?!" LETTER ")", core);
    g_autofree char *quoted_text = g_strdup_printf(
        "(?i)(?<!" LETTER ")" OPENS "%s" CLOSES "(?!" LETTER ")|(?-i)(?:^|\\| )%s \\|", core, core);
    g_autoptr(GRegex) bare = search_pattern(bare_text);
    g_autoptr(GRegex) quoted = search_pattern(quoted_text);
    g_autofree char *advice =
        g_strdup_printf("still says \"%s\", which data/%s.json no longer has", word, set);
    g_auto(GStrv) parts = g_strsplit(word, " ", -1);
    bool phrase = g_strv_length(parts) > PHRASE_SPACES, ordinary = false;
    FOR_EACH (const struct lesson_file, file, phrase ? NULL : search->files)
        ordinary = ordinary || (!file->uses_set && report_lines(NULL, file, bare, NULL));
    FOR_EACH (const struct lesson_file, file, search->files) {
        bool uses_set = file->uses_set;
        if ((!uses_set && !phrase) || !report_lines(NULL, file, bare, NULL))
            continue;
        bool shared = is_in_use(search, file->lesson, word);
        if (phrase && (uses_set || !shared))
            report_lines(uses_set ? search->problems : search->notes, file, bare, advice);
        else if (uses_set && g_str_has_suffix(file->path, ".md") &&
                 report_lines(shared || !major ? search->notes : search->problems, file, quoted,
                              advice))
            continue;
        else if (uses_set && major && !ordinary)
            report_lines(search->notes, file, bare, advice);
    }
}

static void compare_set(const struct search *search, const struct word_set *former)
{
    const struct word_set *now = records_find(search->sets, former->name);
    bool looked = false;
    FOR_EACH (const struct word, word, former->words) {
        if (now && g_hash_table_contains(now->all, word->text))
            continue;
        FOR_EACH (struct lesson_file, file, looked ? NULL : search->files)
            file->uses_set = lesson_uses(file->lesson, former->name);
        looked = true;
        find_former(search, former->name, word->text, word->major);
    }
}

char *stale_check(const struct course *course, GString *notes, GError **error)
{
    g_autoptr(GPtrArray) files = read_lesson_files(course);
    g_autoptr(GString) problems = g_string_new(NULL);
    g_autorecord struct words_file *fresh = record_new(&words_file_schema);
    g_autoptr(GPtrArray) paths = files_matching("data/*.json");
    FOR_EACH (const char, path, paths) {
        g_autofree char *name = text_match(path, "^data/(.*)\\.json$");
        nt_data *data = NULL;
        if (nt_data_load_file(path, &data, NULL) == NT_OK)
            g_ptr_array_add(fresh->sets, words_of(data, name));
        nt_data_free(data);
    }
    struct search search = {files, fresh->sets, problems, notes};
    g_autorecord struct words_file *old = record_read(&words_file_schema, WORDS_FILE, NULL);
    FOR_EACH (const struct word_set, former, old ? old->sets : NULL)
        compare_set(&search, former);
    g_autoptr(GRegex) citation =
        search_pattern("(?:^|[\\s`(]|\\.\\./)(?:data|solutions)/[\\w/-]+\\.\\w");
    FOR_EACH (const struct lesson_file, file, files) {
        if (g_str_has_suffix(file->path, ".md"))
            report_lines(notes, file, citation,
                         "cites a file that a handout may lack; the figure SET:source says where a "
                         "data set comes from");
    }
    if (problems->len > 0) {
        (void)fail_with(error,
                        "%sReword each line, or let it follow the data through a figure such as "
                        "<!--=SET:prompt--><!--/-->.\nIf it is the lesson's own example, mark it "
                        "with <!--own-->, or in C with /* own */.\nNothing was written.",
                        problems->str);
        return NULL;
    }
    json_auto_t *json = record_to_json(fresh);
    return json_format(json);
}
