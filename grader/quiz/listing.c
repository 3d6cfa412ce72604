#include "quiz/listing.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/edit/solution.h"

/* A string or a character of C, as the first group of a pattern. */
#define QUOTED "(\"(?:\\\\.|[^\"\\\\])*\"|'(?:\\\\.|[^'\\\\])*')"

static void listing_free(void *data)
{
    struct listing *listing = data;
    if (listing->program)
        program_dismiss(listing->program);
    program_free(listing->program);
    g_strfreev(listing->lines);
    g_free(listing->source);
    g_free(listing);
}

/* A comment would say what a line ought to do, and a blank's number where the mistakes are. */
static char **bare_lines(const char *function)
{
    g_autofree char *code = text_replace(function, "(?s)" QUOTED "|/\\*.*?\\*/|//[^\\n]*", "\\1");
    /* A space that an edit has left behind would point to it. */
    g_autofree char *tight = text_replace(
        code, QUOTED "|^\\h*\\n|\\h+$|(?<=[^\\s;])\\h+(?=[;)])|(?<=\\S\\h)\\h+", "\\1");
    return g_strsplit(tight, "\n", -1);
}

static bool find_changed_line(struct listing *listing, const struct listing *solution,
                              GError **error)
{
    size_t changes = 0;
    bool as_long = g_strv_length(listing->lines) == g_strv_length(solution->lines);
    for (size_t i = 0; as_long && listing->lines[i]; i++)
        if (strcmp(listing->lines[i], solution->lines[i]) != 0) {
            listing->changed = i;
            changes++;
        }
    return changes == 1 ||
           fail_with(error, "a fault must change exactly one line, and add or remove none");
}

/* The edits of a question's own mistake are looked for in its function alone. */
static char *mistaken_source(const struct question *question, const char *solution,
                             const struct mistake *mistake, GError **error)
{
    if (!records_find(question->own_mistakes, mistake->id))
        return source_with_mistake(solution, mistake, error);
    g_autofree char *plain = source_plain(solution);
    g_autofree char *function = source_function(plain, question->function_name);
    const char *code = g_str_has_prefix(function, "/*") ? strstr(function, "*/") + 2 : function;
    g_autofree char *edited = source_with_mistake(code, mistake, error);
    if (!edited)
        return NULL;
    GString *source = g_string_new(plain);
    g_string_replace(source, code, edited, 1);
    return g_string_free(source, FALSE);
}

static bool add_listing(struct listings *listings, const char *solution,
                        const struct mistake *mistake, GError **error)
{
    const struct question *question = listings->question;
    struct listing *listing = g_new0(struct listing, 1);
    g_ptr_array_add(listings->all, listing);
    listing->mistake = mistake;
    listing->source =
        mistake ? mistaken_source(question, solution, mistake, error) : source_plain(solution);
    if (!listing->source)
        return false;
    g_autofree char *function = source_function(listing->source, question->function_name);
    if (!function)
        return fail_with(error, "the solution does not define %s", question->function_name);
    listing->lines = bare_lines(function);
    if (!mistake || question->kind == QUESTION_RESULT)
        return true;

    /* The reader must see all that differs from the solution. */
    const struct listing *right = listings->all->pdata[0];
    g_autofree char *right_function = source_function(right->source, question->function_name);
    g_autoptr(GString) restored = g_string_new(listing->source);
    g_string_replace(restored, function, right_function, 1);
    if (strcmp(restored->str, right->source) != 0)
        return fail_with(error, "it changes code outside %s", question->function_name);
    return question->kind != QUESTION_FAULT || find_changed_line(listing, right, error);
}

struct listings *listings_new(struct solver *solver, const struct lesson *lesson,
                              const struct question *question, GError **error)
{
    g_autoptr(Listings) listings = g_new(struct listings, 1);
    *listings =
        (struct listings){solver, lesson, question, g_ptr_array_new_with_free_func(listing_free),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, listing_free)};
    g_autofree char *solution = file_read(lesson->solution, error);
    if (!solution || !add_listing(listings, solution, NULL, error))
        return NULL;
    FOR_EACH (const struct mistake, mistake, question->mistakes)
        if (!add_listing(listings, solution, mistake, error)) {
            g_prefix_error(error, "%s: ", mistake->id);
            return NULL;
        }
    return g_steal_pointer(&listings);
}

void listings_free(struct listings *listings)
{
    g_ptr_array_unref(listings->all);
    g_hash_table_unref(listings->changed);
    g_free(listings);
}

struct listing *listing_with_line(struct listings *listings, const struct listing *listing,
                                  const struct listing *other)
{
    g_auto(GStrv) lines = g_strdupv(listing->lines);
    g_free(lines[other->changed]);
    lines[other->changed] = g_strdup(other->lines[other->changed]);
    FOR_EACH (struct listing, known, listings->all)
        if (g_strv_equal((const char *const *)known->lines, (const char *const *)lines))
            return known;
    g_autofree char *text = g_strjoinv("\n", lines);
    struct listing *changed = g_hash_table_lookup(listings->changed, text);
    if (changed)
        return changed;

    const struct listing *solution = listings->all->pdata[0];
    g_autofree char *function =
        source_function(solution->source, listings->question->function_name);
    GString *source = g_string_new(solution->source);
    g_string_replace(source, function, text, 1);
    changed = g_new(struct listing, 1);
    *changed = (struct listing){other->mistake, g_steal_pointer(&lines), other->changed,
                                g_string_free(source, FALSE), NULL};
    g_hash_table_insert(listings->changed, g_steal_pointer(&text), changed);
    return changed;
}

bool listing_call(const struct listings *listings, struct listing *listing, const struct call *call,
                  struct outcome *outcome, GError **error)
{
    struct solver *solver = listings->solver;
    if (!listing->mistake)
        return solver_call(solver, call, outcome, error);
    if (!listing->program)
        listing->program = program_build(solver->sandbox, listings->lesson, listing->source,
                                         BUILD_SOLUTION, solver_helpers(solver), error);
    if (listing->program && program_call(listing->program, call, 0, outcome, error))
        return true;
    g_prefix_error(error, "%s: ", listing->mistake->id);
    return false;
}

void html_add_listing(GString *html, const struct listing *listing, bool numbered)
{
    g_string_append(html, "<pre>");
    for (size_t i = 0; listing->lines[i]; i++) {
        g_autofree char *line = text_safe(listing->lines[i]);
        if (numbered)
            g_string_append_printf(html, "%s%zu  ", i < 9 ? "\u00a0" : "", i + 1);
        html_add(html, "%s\n", line);
    }
    g_string_append(html, "</pre>\n");
}
