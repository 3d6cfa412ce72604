#include "quiz/question.h"

#include "core/edit/solution.h"

#include <math.h>

static void clear_question(void *record)
{
    struct question *question = record;
    g_clear_pointer(&question->recipe, recipe_free);
    g_clear_pointer(&question->mistakes, g_ptr_array_unref);
}

static const char *const kind_names[] = {"result", "code", "fault", NULL};

static DEFINE_SCHEMA(rounding_schema, struct rounding, {"arg", TEXT_AT(struct rounding, arg)},
                     {"step", NUMBER_AT(struct rounding, step), MEMBER_NEEDED, 0.001, 1e6},
                     {"vary", INT_AT(struct rounding, vary), .least = 0, .most = 1000},
                     {"least", NUMBER_AT(struct rounding, least), MEMBER_NULLABLE},
                     {"most", NUMBER_AT(struct rounding, most), MEMBER_NULLABLE},
                     {"total", NUMBER_AT(struct rounding, total), MEMBER_NULLABLE, 0.001, 1000});

static DEFINE_SCHEMA(own_mistake_schema, struct mistake,
                     {"id", TEXT_AT(struct mistake, id), MEMBER_NEEDED},
                     {"explanation", TEXT_AT(struct mistake, explanation), MEMBER_NEEDED},
                     {"edits", JSON_AT(struct mistake, edits), MEMBER_NEEDED});

static DEFINE_SCHEMA_WITH(
    question_schema, struct question, clear_question,
    {"id", TEXT_AT(struct question, id), MEMBER_NEEDED},
    {"kind", CHOICE_AT(struct question, kind, kind_names), MEMBER_NEEDED},
    {"function", TEXT_AT(struct question, function_name), MEMBER_NEEDED},
    {"text", TEXT_AT(struct question, text), MEMBER_NEEDED},
    {"answer", TEXT_AT(struct question, answer), MEMBER_FILLED},
    {"args", JSON_AT(struct question, args), MEMBER_NEEDED},
    {"names", JSON_AT(struct question, names)}, {"table", JSON_AT(struct question, table)},
    {"supply", JSON_AT(struct question, supply)},
    {"round", NAMED_AT(struct question, roundings, rounding_schema)},
    {"mistakes", TEXTS_AT(struct question, mistake_ids), .most = MOST_MISTAKES},
    {"own_mistakes", RECORDS_AT(struct question, own_mistakes, own_mistake_schema),
     .most = MOST_MISTAKES},
    {"least", NUMBER_AT(struct question, least), MEMBER_NULLABLE},
    {"most", NUMBER_AT(struct question, most), MEMBER_NULLABLE});

struct quiz_file {
    GPtrArray *questions;
};

static DEFINE_SCHEMA(quiz_file_schema, struct quiz_file, FORMAT_MEMBER,
                     {"questions", RECORDS_AT(struct quiz_file, questions, question_schema),
                      MEMBER_NEEDED});

static bool find_mistakes(struct question *question, const GPtrArray *known, GError **error)
{
    question->mistakes = records_new();
    FOR_EACH (const char, id, question->mistake_ids) {
        const struct mistake *mistake = records_find(known, id);
        if (!mistake || strcmp(mistake->function, question->function_name) != 0)
            return fail_with(error, "mistakes.json has no mistake of %s called %s",
                             question->function_name, id);
        if (records_find(question->mistakes, id))
            return fail_with(error, "the mistake %s is listed twice", id);
        g_ptr_array_add(question->mistakes, record_copy(mistake));
    }
    FOR_EACH (const struct mistake, mistake, question->own_mistakes) {
        if (records_find(known, mistake->id) || records_find(question->mistakes, mistake->id))
            return fail_with(error, "there is already a mistake called %s", mistake->id);
        if (json_array_size(mistake->edits) == 0)
            return fail_with(error, "%s needs \"edits\": a list of length 1 or more", mistake->id);
        g_ptr_array_add(question->mistakes, record_copy(mistake));
    }
    if (question->kind == QUESTION_FAULT && question->mistakes->len < OPTIONS)
        return fail_with(error, "a fault needs %d mistakes, one for each option", OPTIONS);
    return question->mistakes->len >= OPTIONS - 1 ||
           fail_with(error, "it needs %d mistakes, one for each wrong option", OPTIONS - 1);
}

static bool check_roundings(const struct question *question, GError **error)
{
    FOR_EACH (const struct rounding, rounding, question->roundings) {
        int index = function_arg(question->function, rounding->arg);
        if (index < 0 || !json_object_get(question->args, rounding->arg) ||
            question->function->args[index].type == TYPE_CHAR)
            return fail_with(error, "\"round\": \"args\" has no numbers called %s", rounding->arg);
        if (rounding->least > rounding->most)
            return fail_with(error, "\"round\": %s goes from %g down to %g", rounding->arg,
                             rounding->least, rounding->most);
    }
    return true;
}

static bool resolve(const struct lesson *lesson, const GPtrArray *mistakes,
                    struct question *question, GError **error)
{
    question->function = lesson_function(lesson, question->function_name);
    if (!question->function)
        return fail_with(error, "\"function\" must be one of this lesson's");
    if (question->kind == QUESTION_RESULT && !*question->answer)
        return fail_with(error, "a result needs an \"answer\", such as \"{return}\"");
    json_auto_t *entry = json_pack("{ss sO sO*}", "topic", question->id, "args", question->args,
                                   "names", question->names);
    return recipe_read(question->function, entry, 0, &question->recipe, error) &&
           find_mistakes(question, mistakes, error) && check_roundings(question, error);
}

/* Two listings of one function would each show the right form of the other's changed line. */
static bool check_unique(const GPtrArray *all, const struct question *question, GError **error)
{
    if (question->id[strspn(question->id, G_CSET_a_2_z G_CSET_DIGITS "-")] ||
        records_find(all, question->id) != question)
        return fail_with(error, "an id is unique, in lower case and with dashes");
    FOR_EACH (const struct question, other, question->kind == QUESTION_RESULT ? NULL : all)
        if (other != question && other->kind != QUESTION_RESULT &&
            strcmp(other->function_name, question->function_name) == 0)
            return fail_with(error, "%s also shows the code of %s, which gives the answer away",
                             other->id, other->function_name);
    return true;
}

void question_blame(const struct lesson *lesson, const struct question *question, GError **error)
{
    g_prefix_error(error, "solutions/%s/" QUIZ_FILE ": %s: ", lesson->id, question->id);
}

GPtrArray *questions_read(const struct lesson *lesson, GError **error)
{
    g_autofree char *path = lesson_path(lesson, "solutions", QUIZ_FILE);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return records_new();
    g_autorecord struct quiz_file *file = record_read(&quiz_file_schema, path, error);
    g_autoptr(GPtrArray) mistakes = file ? mistakes_read(lesson, error) : NULL;
    if (!mistakes)
        return NULL;
    FOR_EACH (struct question, question, file->questions)
        if (!check_unique(file->questions, question, error) ||
            !resolve(lesson, mistakes, question, error)) {
            question_blame(lesson, question, error);
            return NULL;
        }
    return g_ptr_array_ref(file->questions);
}
