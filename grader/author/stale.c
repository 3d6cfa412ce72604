/* Finds what is typed in a lesson and has since left a data set. WORDS_FILE remembers each set's
 * prompt and words as they were at the last `make tables`. */
#include "author/author.h"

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

/* A file that someone wrote, with all that is generated or marked as its own blanked out. */
struct typed {
    const struct lesson *lesson;
    char *path, *text;
};

struct search {
    const struct course *course;
    GArray *files;   /* of struct typed */
    json_t *present; /* for each set, an object whose keys are all of its texts */
    json_t *sets;    /* for each set, the texts to remember, each with whether it is major */
    GString *problems, *notes;
};

static void add_word(json_t *all, json_t *remembered, const char *word, enum weight weight)
{
    g_autofree char *bare = g_strstrip(text_safe(word));
    if (!g_regex_match_simple("^(?!#\\d+$|<end>$).*\\pL", bare, 0, 0))
        return;
    json_object_set_new(all, bare, json_true());
    if (weight != FORGOTTEN && !json_flag(remembered, bare))
        json_object_set_new(remembered, bare, json_boolean(weight == MAJOR));
}

static size_t depth_of(const nt_data *data, size_t branch)
{
    size_t depth = 0;
    for (; branch != NT_PROMPT; branch = data->branches[branch].parent)
        depth++;
    return depth;
}

/* Put every text of a set in all, and return those that a lesson might quote. */
static json_t *words_of(const nt_data *data, json_t *all)
{
    json_t *kept = json_object();
    enum weight tail = strcmp(data->origin, "recorded") == 0 ? MINOR : MAJOR;
    add_word(all, kept, data->prompt, MAJOR);
    add_word(all, kept, data->model, MAJOR);
    const nt_distribution *row = &data->distribution;
    g_autofree size_t *order = g_new0(size_t, row->n + 1);
    if (row->n > 0 && nt_rank(row->logits, row->n, order) == NT_OK)
        for (size_t i = 0; i < row->n; i++)
            add_word(all, kept, row->labels[order[i]],
                     i < LEADING_TOKENS      ? MAJOR
                     : row->n <= MOST_TOKENS ? tail
                                             : FORGOTTEN);
    for (size_t i = 0; i < data->branch_count; i++) {
        size_t depth = depth_of(data, i);
        bool near = data->branch_count <= SMALL_TREE || depth <= SHALLOW_STEPS;
        add_word(all, kept, data->branches[i].text ? data->branches[i].text : "",
                 depth == 1 ? MAJOR
                 : near     ? tail
                            : FORGOTTEN);
    }
    for (size_t i = 0; i < data->grammar.slot_count; i++)
        for (size_t j = 0; j < data->grammar.slots[i].n; j++)
            add_word(all, kept, data->grammar.slots[i].words[j], MAJOR);
    for (size_t i = 0; i < data->classification_count; i++) {
        add_word(all, kept, data->classifications[i].text, MAJOR);
        add_word(all, kept, data->classifications[i].label, MAJOR);
    }
    return kept;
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

static void clear_typed(void *file)
{
    g_free(((struct typed *)file)->path);
    g_free(((struct typed *)file)->text);
}

static GArray *read_typed(const struct course *course)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(struct typed));
    g_array_set_clear_func(files, clear_typed);
    for (guint i = 0; i < course->lessons->len; i++) {
        const struct lesson *lesson = course->lessons->pdata[i];
        char *paths[] = {lesson_path(lesson, "lessons", "README.md"),
                         lesson_path(lesson, "lessons", "lesson.json"),
                         lesson_path(lesson, "lessons", "tree.c"),
                         lesson_path(lesson, "solutions", "figures.c"),
                         lesson_path(lesson, "solutions", "mistakes.json"),
                         g_strdup(lesson->solution)};
        for (size_t j = 0; j < G_N_ELEMENTS(paths); j++) {
            g_autofree char *text = file_read(paths[j], NULL);
            struct typed file = {lesson, paths[j], without_generated(text ? text : "")};
            g_array_append_val(files, file);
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

/* Report each line of a file on which the pattern starts to match, and return whether one does. */
static bool report_lines(GString *report, const struct typed *file, const char *pattern,
                         const char *advice)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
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
    const char *set;
    const json_t *texts;
    json_object_foreach (search->sets, set, texts)
        if (json_object_get(texts, word) && lesson_uses(lesson, set))
            return true;
    return false;
}

/* A phrase, or a word that a README quotes, is surely the set's and stops the run. A word in
 * running text gets a note, unless it is ordinary enough for lessons without the set to say it. */
static void find_former(const struct search *search, const char *set, const char *word, bool major,
                        const json_t *users)
{
    g_autofree char *escaped = g_regex_escape_string(word, -1);
    g_autofree char *core = text_replace(escaped, "\\s+", "(?:\\\\s|\\\\n *[>*])+");
    g_autofree char *bare = g_strdup_printf("(?i)(?<!" LETTER ")%s(?!" LETTER ")", core);
    g_autofree char *quoted = g_strdup_printf(
        "(?i)(?<!" LETTER ")" OPENS "%s" CLOSES "(?!" LETTER ")|(?-i)(?:^|\\| )%s \\|", core, core);
    g_autofree char *advice =
        g_strdup_printf("still says \"%s\", which data/%s.json no longer has", word, set);
    g_auto(GStrv) parts = g_strsplit(word, " ", -1);
    bool phrase = g_strv_length(parts) > PHRASE_SPACES, ordinary = false;
    for (guint i = 0; !phrase && !ordinary && i < search->files->len; i++) {
        const struct typed *file = &g_array_index(search->files, struct typed, i);
        ordinary = !json_flag(users, file->lesson->id) && report_lines(NULL, file, bare, NULL);
    }
    for (guint i = 0; i < search->files->len; i++) {
        const struct typed *file = &g_array_index(search->files, struct typed, i);
        bool user = json_flag(users, file->lesson->id);
        if ((!user && !phrase) || !report_lines(NULL, file, bare, NULL))
            continue;
        bool shared = is_in_use(search, file->lesson, word);
        if (phrase && (user || !shared))
            report_lines(user ? search->problems : search->notes, file, bare, advice);
        else if (user && g_str_has_suffix(file->path, ".md") &&
                 report_lines(shared || !major ? search->notes : search->problems, file, quoted,
                              advice))
            continue;
        else if (user && major && !ordinary)
            report_lines(search->notes, file, bare, advice);
    }
}

static void compare_set(const struct search *search, const char *set, json_t *former)
{
    json_auto_t *users = json_object();
    for (guint i = 0; i < search->course->lessons->len; i++) {
        const struct lesson *lesson = search->course->lessons->pdata[i];
        json_object_set_new(users, lesson->id, json_boolean(lesson_uses(lesson, set)));
    }
    const char *word;
    const json_t *major;
    json_object_foreach (former, word, major)
        if (!json_object_get(json_object_get(search->present, set), word))
            find_former(search, set, word, json_is_true(major), users);
}

char *stale_check(const struct course *course, GString *notes, GError **error)
{
    g_autoptr(GArray) files = read_typed(course);
    g_autoptr(GString) problems = g_string_new(NULL);
    json_auto_t *present = json_object();
    json_auto_t *sets = json_object();
    struct search search = {course, files, present, sets, problems, notes};
    g_autoptr(GPtrArray) paths = files_matching("data/*.json");
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *set = text_match(paths->pdata[i], "^data/(.*)\\.json$");
        nt_data *data = NULL;
        if (nt_data_load_file(paths->pdata[i], &data, NULL) != NT_OK)
            continue;
        json_auto_t *all = json_object();
        json_object_set_new(sets, set, words_of(data, all));
        json_object_set(present, set, all);
        nt_data_free(data);
    }
    json_auto_t *record = json_read(WORDS_FILE, NULL);
    const char *set;
    json_t *former;
    json_object_foreach (json_object_get(record, "sets"), set, former)
        if (!json_equal(former, json_object_get(sets, set)))
            compare_set(&search, set, former);
    for (guint i = 0; i < files->len; i++) {
        const struct typed *file = &g_array_index(files, struct typed, i);
        if (g_str_has_suffix(file->path, ".md"))
            report_lines(notes, file, "(?:^|[\\s`(]|\\.\\./)(?:data|solutions)/[\\w/-]+\\.\\w",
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
    json_auto_t *fresh = json_pack("{si ss sO}", "format", FILE_FORMAT, "generated",
                                   "by make tables; do not edit", "sets", sets);
    return json_format(fresh);
}
