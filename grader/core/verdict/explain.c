#include "core/verdict/explain.h"

#include "core/base/text.h"

#include <inttypes.h>

/* The label of an output whose first wrong element was never written; NULL if there is none. */
static const char *unwritten_output(const struct test *test, const struct outcome *outcome)
{
    const struct function *function = test->call.function;
    for (size_t i = 0; i < function->count; i++) {
        const struct arg *arg = &function->args[i];
        size_t at =
            arg->writes ? outcome_difference(&test->call, &test->expected, outcome, i) : SIZE_MAX;
        if (at < outcome_count(&test->call, outcome, i) &&
            value_is_unset(outcome->out[i], arg->type, at))
            return arg->label;
    }
    return NULL;
}

static char *explain_return(const struct test *test, const struct outcome *outcome)
{
    const char *name = test->call.function->name;
    if (outcomes_agree(&test->call, &test->expected, outcome))
        return g_strdup_printf("%s gives the right answer, but leaks %" PRIu64
                               " bytes on each call. Free what you allocate, before every return.",
                               name, outcome->leaked);
    const char *unwritten = unwritten_output(test, outcome);
    if (unwritten)
        return g_strdup_printf("%s leaves part of %s unset. Each element of an output holds "
                               "garbage until you give it a value of its own.",
                               name, unwritten);
    return g_strdup_printf("%s gives a wrong value.", name);
}

static char *explain_undefined(const struct lesson *lesson, const char *name, const char *missing)
{
    if (!*missing)
        return g_strdup_printf(
            "The file does not define %s. Its name and parameters must stay as "
            "they are in %s, and the function above it must end with its closing brace.",
            name, lesson->header);
    if (strchr(missing, ' '))
        return g_strdup_printf("The compiled file could not be loaded: %s.", missing);
    if (g_str_has_prefix(missing, "__"))
        return g_strdup_printf("%s calls %s, which is not defined. If those underscores are left "
                               "from a blank, remove them.",
                               name, missing);
    return g_strdup_printf("%s calls %s, which is declared but not defined in this file. Each "
                           "lesson is graded on its own.",
                           name, missing);
}

static char *explain_ending(const struct lesson *lesson, const struct caps *caps,
                            const struct test *test, const struct outcome *outcome)
{
    const char *name = test->call.function->name;
    const char *detail = outcome->detail ? outcome->detail : "";
    g_autofree char *place =
        outcome->line ? g_strdup_printf(" at %s:%d", lesson->file, outcome->line) : g_strdup("");
    switch (outcome->ending) {
    case ENDING_NOT_RUN:
        return g_strdup_printf(
            "%s called %s with inputs that the steps in the stub's comment never give it. A "
            "handout holds no solutions, so it cannot answer that call or judge this case, and "
            "counts it neither for you nor against you. Your instructor's grader can. If you meant "
            "to follow those steps, check the order of your calls, and what each one is passed.",
            name, outcome->guessed->name);
    case ENDING_RETURNED:
        return explain_return(test, outcome);
    case ENDING_UNDEFINED:
        return explain_undefined(lesson, name, detail);
    case ENDING_BLANK:
        return g_strdup_printf("%s reaches a blank%s.", name, place);
    case ENDING_CRASHED:
        return g_strdup_printf("%s crashed%s: %s.", name, place, detail);
    case ENDING_EXITED:
        return g_strdup_printf("%s ended the program%s%s%s. It should return to its caller.", name,
                               *detail ? " with " : "", detail, place);
    case ENDING_TIMEOUT:
        return g_strdup_printf("%s was still running when it had done all the work that a call "
                               "may, at most %g seconds' worth. Look for "
                               "a loop that cannot end%s.",
                               name, caps->call_ms / 1000,
                               test_size(test) > LARGE_CASE ? ", or a method too slow for this size"
                                                            : "");
    case ENDING_STALLED:
        return g_strdup_printf("%s waits for something that never comes. All that it needs is in "
                               "its parameters.",
                               name);
    case ENDING_MEMORY:
        return g_strdup_printf("%s wanted more than %g MB of memory%s. Check the size that you "
                               "allocate, and any loop that allocates.",
                               name, caps->memory_mb, place);
    case ENDING_CHANGED_INPUT:
        return g_strdup_printf("%s changed %s, which is const: the caller still needs it. Work on "
                               "a copy.",
                               name, detail);
    case ENDING_REFUSED:
        return g_strdup_printf("%s broke a rule: %s%s", name, detail,
                               g_str_has_suffix(detail, ".") ? "" : ".");
    default:
        return g_strdup_printf(
            "%s behaves differently on two calls with the same inputs. Usually a variable, such as "
            "a total, is used before it has a starting value. Other causes are a static variable, "
            "a missing return, or arithmetic on a pointer that is NULL.",
            name);
    }
}

char *explain_failure(const struct lesson *lesson, const struct caps *caps, const struct test *test,
                      const struct outcome *outcome)
{
    g_autofree char *sentence = explain_ending(lesson, caps, test, outcome);
    char *wrapped = text_wrap(sentence, 88);
    if (outcome->ending == ENDING_BLANK || outcome->ending == ENDING_UNDEFINED)
        return wrapped;
    g_autofree char *table = show_case(test, outcome);
    g_autofree char *indented = text_indent(table, "  ");
    char *whole = g_strchomp(g_strconcat(wrapped, "\n\n", indented, NULL));
    g_free(wrapped);
    return whole;
}

const char *explain_hidden(const struct test *test, const struct outcome *outcome)
{
    switch (outcome->ending) {
    case ENDING_RETURNED:
        return outcomes_agree(&test->call, &test->expected, outcome) ? "leaks memory"
                                                                     : "gives a wrong value";
    case ENDING_BLANK:
        return "reaches a blank";
    case ENDING_TIMEOUT:
    case ENDING_STALLED:
        return "takes too long";
    default:
        return "crashes or breaks a rule";
    }
}
