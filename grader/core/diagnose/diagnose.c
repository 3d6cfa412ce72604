/* Weighing what the search and the observation have found, and putting it into words. */
#include "core/diagnose/diagnose.h"

#include "core/base/text.h"
#include "core/diagnose/footprint.h"
#include "core/diagnose/remarks.h"
#include "core/diagnose/repair.h"
#include "core/diagnose/trace.h"
#include "core/diagnose/values.h"
#include "core/edit/outline.h"

enum {
    MAX_SUSPECTS = 3,
    TEXT_WIDTH = 88
};

struct inquiry {
    struct subject *subject;
    const struct function_result *verdict;
    struct function_diagnosis *found;
    struct observation seen;
    GString *text;
};

static bool is_suspect(const struct inquiry *inquiry, int line)
{
    const GArray *lines = inquiry->found->suspect_lines;
    for (guint i = 0; i < lines->len; i++)
        if (g_array_index(lines, int, i) == line)
            return true;
    return false;
}

/* Returns whether the line is new among the suspects. */
static bool add_suspect(const struct inquiry *inquiry, int line)
{
    GArray *lines = inquiry->found->suspect_lines;
    bool added = line >= 1 && line <= inquiry->subject->exercise->line_count &&
                 lines->len < MAX_SUSPECTS && !is_suspect(inquiry, line);
    if (added)
        g_array_append_val(lines, line);
    return added;
}

static void add_paragraph(const struct inquiry *inquiry, const char *text)
{
    g_autofree char *safe = text ? text_safe(text) : NULL;
    g_autofree char *wrapped = safe ? text_wrap(safe, TEXT_WIDTH) : NULL;
    if (wrapped)
        g_string_append_printf(inquiry->text, "%s%s\n", inquiry->text->len ? "\n" : "", wrapped);
}

static void add_code(const struct inquiry *inquiry, int line)
{
    const struct exercise *exercise = inquiry->subject->exercise;
    g_autofree char *code = line >= 1 && line <= exercise->line_count
                                ? g_strstrip(g_strdup(exercise->lines[line - 1]))
                                : NULL;
    g_autofree char *cut = code ? text_head(code, 1, TEXT_WIDTH - 10) : NULL;
    if (cut && *cut)
        g_string_append_printf(inquiry->text, "%6d | %s", line, cut);
}

/* Such as "the comparison `a < b` on line 12". It quotes only what the student wrote. */
static char *edit_words(const struct edit *edit)
{
    if (edit->inserts && !edit->shown && edit->other_line != edit->line)
        return g_strdup_printf("what is missing between lines %d and %d",
                               MIN(edit->line, edit->other_line),
                               MAX(edit->line, edit->other_line));
    if (edit->inserts && !edit->shown)
        return g_strdup_printf("what is missing on line %d", edit->line);
    const struct node *shown = edit->shown;
    g_autofree char *code =
        shown->kind == NODE_DECLARE ? g_strdup(shown->variable->name) : node_text(shown);
    g_autoptr(GString) phrase = g_string_new(*code ? edit->phrase : "the code");
    g_string_replace(phrase, "%s", code, 1);
    g_autofree char *within = edit->within ? node_text(edit->within) : NULL;
    if (within && *within)
        g_string_append_printf(phrase, " in `%s`", within);
    return g_strdup_printf("%s, on line %d", phrase->str, edit->line);
}

static void add_mistake(const struct inquiry *inquiry, const struct mistake *mistake,
                        const char *start)
{
    /* If the verdict already names a mistake, that one explains all that the function does. */
    if (!mistake || *inquiry->verdict->mistake)
        return;
    g_autofree char *text = g_strconcat(start, mistake->explanation, NULL);
    add_paragraph(inquiry, text);
    g_ptr_array_add(inquiry->found->mistakes, g_strdup(mistake->id));
}

static int line_of_bug(const struct repair *repair, int which)
{
    return ((const struct edit *)repair->bugs[which].edits->pdata[0])->line;
}

/* The smallest expression that holds both nodes; NULL if there is none. */
static const struct node *around_both(const struct node *tree, const struct node *a,
                                      const struct node *b)
{
    for (int i = 0; i < tree->count; i++)
        if (node_holds(tree->kids[i], a) && node_holds(tree->kids[i], b))
            return around_both(tree->kids[i], a, b);
    return tree->kind < NODE_EXPRESSION ? tree : NULL;
}

/* Where changes to two parts of a line do equally well, neither is known to be the wrong one. */
static struct edit widened(const struct subject *subject, const GPtrArray *edits)
{
    struct edit wide = *(const struct edit *)edits->pdata[0];
    FOR_EACH (const struct edit, other, edits) {
        if (wide.trap || wide.inserts || other->inserts || other->line != wide.line ||
            other->cost > wide.cost || node_holds(wide.shown, other->shown))
            continue;
        FOR_EACH (const struct routine, routine, subject->routines) {
            const struct node *both = around_both(routine->body, wide.shown, other->shown);
            if (both)
                wide.shown = both, wide.phrase = "`%s`", wide.within = NULL;
        }
    }
    return wide;
}

static void add_bug(const struct inquiry *inquiry, const struct repair *repair, int which,
                    const char *end)
{
    const struct edit wide = widened(inquiry->subject, repair->bugs[which].edits);
    const struct edit *edit = &wide;
    g_autofree char *trap = trap_text(&inquiry->seen, edit);
    bool shares_line = (which > 0 && line_of_bug(repair, which - 1) == edit->line) ||
                       (which + 1 < repair->count && line_of_bug(repair, which + 1) == edit->line);
    g_autofree char *words =
        shares_line ? g_strdup_printf("line %d, as a whole", edit->line) : edit_words(edit);
    g_autofree char *text = trap ? g_strdup(trap) : g_strdup_printf("Look at %s.%s", words, end);
    const char *fault = inquiry->seen.fault.text ? inquiry->seen.fault.text : "";
    bool told = trap && (strstr(fault, trap) ||
                         (edit->trap == TRAP_NO_RETURN && inquiry->seen.ending == FAULT_NO_RETURN));
    if (!told && (trap || !strstr(inquiry->text->str, words)))
        add_paragraph(inquiry, text);
    bool between = edit->inserts && !edit->shown && edit->other_line != edit->line;
    if (between)
        add_code(inquiry, MIN(edit->line, edit->other_line));
    if (between || which + 1 == repair->count || line_of_bug(repair, which + 1) != edit->line)
        add_code(inquiry, between ? MAX(edit->line, edit->other_line) : edit->line);
    add_mistake(inquiry, repair->bugs[which].mistake, "");
}

static void add_repair(const struct inquiry *inquiry, const struct repair *repair)
{
    bool several =
        repair->count > 1 && line_of_bug(repair, 0) != line_of_bug(repair, repair->count - 1);
    if (several)
        add_paragraph(inquiry, "There seems to be more than one slip. With a small change at each "
                               "of these, every visible case passes.");
    for (int i = 0; i < repair->count; i++) {
        add_suspect(inquiry, line_of_bug(repair, i));
        add_bug(inquiry, repair, i,
                repair->whole && repair->count == 1
                    ? " One small change there makes every visible case pass."
                    : "");
    }
    add_mistake(inquiry, repair->rest, "There is more. ");
    if (repair->count > 0 && !repair->whole && !repair->rest)
        add_paragraph(inquiry,
                      "It will take more than the smallest change to make every case pass.");

    for (int i = 0; i < repair->count; i++)
        add_suspect(inquiry, ((const struct edit *)repair->bugs[i].edits->pdata[0])->other_line);
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    for (guint rank = 1; rank < 8; rank++) {
        for (int i = 0; i < repair->count; i++) {
            const GPtrArray *edits = repair->bugs[i].edits;
            const struct edit *edit = rank < edits->len ? edits->pdata[rank] : NULL;
            if (edit && !((const struct edit *)edits->pdata[0])->trap &&
                add_suspect(inquiry, edit->line))
                g_ptr_array_add(others, edit_words(edit));
        }
    }
    g_autofree char *text =
        others->len == 0
            ? NULL
            : g_strdup_printf("If that is as you meant it, look at %s%s%s.",
                              (char *)others->pdata[0], others->len > 1 ? ", or at " : "",
                              others->len > 1 ? (char *)others->pdata[1] : "");
    add_paragraph(inquiry, text);
}

/* The lines of a remark are suspects only where the search has found none. */
static void add_remark(const struct inquiry *inquiry, struct remark remark, bool accuses)
{
    add_paragraph(inquiry, remark.text);
    if (remark.text && accuses)
        add_code(inquiry, remark.lines[0]);
    for (size_t i = 0; remark.text && accuses && i < G_N_ELEMENTS(remark.lines); i++)
        add_suspect(inquiry, remark.lines[i]);
}

/* Some traps, such as a < b < c, are never intended. Tell of them even if the repair lies
 * elsewhere. */
static void add_sure_traps(const struct inquiry *inquiry, const struct repair *repair)
{
    struct subject *subject = inquiry->subject;
    g_autoptr(GPtrArray) edits =
        edits_list(subject, 0, 0, subject->work + subject->exercise->budget / 50);
    unsigned told = 0;
    for (int i = 0; i < repair->count; i++)
        told |= 1U << ((const struct edit *)repair->bugs[i].edits->pdata[0])->trap;
    FOR_EACH (const struct edit, edit, edits) {
        enum trap trap = edit->trap;
        bool sure = trap == TRAP_CHAINED || trap == TRAP_ABS ||
                    (trap == TRAP_SEMICOLON && edit->shown->kind == NODE_IF) ||
                    (is_suspect(inquiry, edit->line) &&
                     (trap == TRAP_XOR || trap == TRAP_SIZEOF || trap == TRAP_ASSIGNS));
        if (!sure || told & 1U << trap || (repair->whole && !is_suspect(inquiry, edit->line)))
            continue;
        g_autofree char *text = trap_text(&inquiry->seen, edit);
        add_paragraph(inquiry, text);
        if (add_suspect(inquiry, edit->line))
            add_code(inquiry, edit->line);
        told |= 1U << trap;
    }
}

/* If the suspect code is not as the student's line has it, it comes from a macro that the line
 * uses. */
static void add_macro(const struct inquiry *inquiry, const struct edit *edit)
{
    const struct exercise *exercise = inquiry->subject->exercise;
    if (edit->inserts || edit->shown->kind >= NODE_EXPRESSION || edit->line < 1 ||
        edit->line > exercise->line_count)
        return;
    g_autofree char *shown = node_text(edit->within ? edit->within : edit->shown);
    g_autofree char *code = outline_code(shown);
    g_autofree char *written = outline_code(exercise->lines[edit->line - 1]);
    for (int line = edit->line - 1; !strstr(written, code) && line > 0; line--) {
        g_autofree char *name =
            strchr(exercise->lines[line - 1], '#')
                ? text_match(exercise->lines[line - 1], "^\\s*#\\s*define\\s+(\\w+)")
                : NULL;
        g_autofree char *use = name ? g_strdup_printf("\\b%s\\b", name) : NULL;
        if (!use || !g_regex_match_simple(use, written, 0, 0) || !add_suspect(inquiry, line))
            continue;
        g_autofree char *text =
            g_strdup_printf("That is the code once the macro `%s` has been put in as text:", name);
        add_paragraph(inquiry, text);
        add_code(inquiry, line);
        return;
    }
}

/* A crash on any case tells more than a wrong value whose cause has not been found. */
static void add_other_fault(const struct inquiry *inquiry)
{
    FOR_EACH (struct probe, probe, inquiry->subject->probes) {
        if (probe->passed || probe->endless ||
            subject_run(inquiry->subject, probe, probe->allowance) || !probe->fault ||
            probe->fault == FAULT_REFUSED)
            continue;
        g_auto(Observation) seen;
        observe(inquiry->subject, probe, &seen);
        g_autofree char *start =
            seen.fault.text
                ? g_strdup_printf("It also goes wrong on the case \"%s\".", probe->test->name)
                : NULL;
        add_paragraph(inquiry, start);
        add_remark(inquiry, seen.fault, true);
        return;
    }
}

static void add_telltale(const struct inquiry *inquiry)
{
    int line = telltale_line(inquiry->subject);
    g_autofree char *text =
        g_strdup_printf("Every case that fails comes to line %d, and none that passes does.", line);
    if (add_suspect(inquiry, line)) {
        add_paragraph(inquiry, text);
        add_code(inquiry, line);
    }
}

/* The stub's own lines are right, so if they are all there, the fault is in the others. */
static void add_own_lines(const struct inquiry *inquiry)
{
    const struct subject *subject = inquiry->subject;
    const struct node *body = subject->routine->body;
    int lines[MAX_SUSPECTS + 1];
    int count = 0;
    for (const struct token *token = body->first + 1;
         subject->intact && count <= MAX_SUSPECTS && token < body->last; token++) {
        int line = token_line(subject->exercise->unit, token);
        if (line <= subject->exercise->line_count && !subject->given[line] &&
            !token_is(token, "{ } else") && (count == 0 || lines[count - 1] != line))
            lines[count++] = line;
    }
    if (count == 0 || count > MAX_SUSPECTS || subject->routines->len > 1)
        return;
    add_paragraph(
        inquiry,
        count == 1
            ? "The rest of the function is as it was given, so the fault is in this line:"
            : "The rest of the function is as it was given, so the fault is in these lines:");
    for (int i = 0; i < count; i++) {
        add_suspect(inquiry, lines[i]);
        add_code(inquiry, lines[i]);
    }
}

static void inquire(struct inquiry *inquiry, int64_t budget)
{
    struct subject *subject = inquiry->subject;
    bool judged = inquiry->verdict->status == STATUS_FAILED;
    bool leaks = judged && subject->shown->passed;
    if (!subject->failing && !leaks)
        return;
    /* No small edit undoes this, so any that passed would only be making up for it. */
    g_auto(Remark) copied = judged ? remark_on_copy(subject) : (struct remark){0};
    add_remark(inquiry, copied, true);
    if (copied.text)
        return;
    g_auto(Repair) repair;
    observe(subject, leaks ? subject->shown : subject->failing, &inquiry->seen);
    g_auto(Remark) leak = remark_on_leak(&inquiry->seen);
    g_auto(Remark) not_finite = remark_on_not_finite(&inquiry->seen);

    repair_search(subject, budget,
                  not_finite.text && !inquiry->seen.fault.text ? not_finite.lines
                                                               : inquiry->seen.fault.lines,
                  &repair);
    /* An answer that a handout cannot judge may be right, so only a whole repair speaks against it.
     */
    if (!judged && !repair.whole)
        return;
    bool located = repair.count > 0 && repair.whole;
    add_remark(inquiry, inquiry->seen.fault, !located);
    if (!located || !((const struct edit *)repair.bugs[0].edits->pdata[0])->trap)
        add_remark(inquiry, not_finite,
                   !located && !inquiry->seen.fault.text &&
                       (!*inquiry->verdict->mistake || inquiry->seen.infinite.node));
    if (leaks)
        add_remark(inquiry, leak, true);
    add_repair(inquiry, &repair);
    add_sure_traps(inquiry, &repair);
    for (int i = 0; i < repair.count; i++)
        add_macro(inquiry, repair.bugs[i].edits->pdata[0]);
    if (!located && !inquiry->seen.fault.text)
        add_other_fault(inquiry);

    if (subject->failing && !inquiry->seen.fault.text &&
        ((!located && !*inquiry->verdict->mistake) ||
         (located && ((const struct edit *)repair.bugs[0].edits->pdata[0])->cost > 3)))
        add_telltale(inquiry);
    /* A repair at the access itself may only hide that its loop or its allocation is wrong. */
    if (located && inquiry->seen.ending == FAULT_OUTSIDE &&
        line_of_bug(&repair, 0) == inquiry->seen.fault.lines[0])
        for (size_t i = G_N_ELEMENTS(inquiry->seen.fault.lines); i-- > 1;)
            add_suspect(inquiry, inquiry->seen.fault.lines[i]);
    if (located || !subject->failing)
        return;
    g_autofree char *fact =
        *inquiry->verdict->mistake || repair.count > 0 ? NULL : output_fact(subject);
    add_paragraph(inquiry, fact);
    if (!*inquiry->verdict->mistake && repair.count == 0 && !not_finite.text)
        add_paragraph(inquiry, inquiry->seen.wrong_write);
    if (inquiry->found->suspect_lines->len == 0)
        add_own_lines(inquiry);
}

struct diagnosis *diagnose(struct exercise *exercise, bool only_trace)
{
    struct diagnosis *diagnosis = record_new(&diagnosis_schema);
    int count = 0;
    FOR_EACH (const struct function_result, verdict, exercise->verdict->functions)
        count += diagnosis_concerns(verdict, only_trace);
    int64_t budget = exercise->budget;
    FOR_EACH (const struct function_result, verdict, exercise->verdict->functions) {
        const struct function *function = lesson_function(exercise->lesson, verdict->name);
        g_autoptr(Subject) subject = function && diagnosis_concerns(verdict, only_trace)
                                         ? subject_new(exercise, function)
                                         : NULL;
        if (!subject)
            continue;
        struct function_diagnosis *found = record_new(&function_diagnosis_schema);
        g_ptr_array_add(diagnosis->functions, found);
        g_autoptr(GString) text = g_string_new(NULL);
        struct inquiry inquiry = {subject, verdict, found, .text = text};
        if (!only_trace)
            inquire(&inquiry, budget / MAX(count, 1));
        observation_clear(&inquiry.seen);
        budget -= subject->work;
        count--;
        g_autofree char *trace = trace_text(subject);
        record_set(&found->name, verdict->name);
        record_set(&found->text, g_strchomp(text->str));
        record_set(&found->trace, trace);
    }
    return diagnosis;
}
