/* Weighing what the search and the observation have found, and putting it into words. */
#include "core/diagnose/diagnose.h"

#include "core/base/text.h"
#include "core/diagnose/edit_words.h"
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
    g_autofree char *code = g_strstrip(g_strdup(exercise_line(inquiry->subject->exercise, line)));
    g_autofree char *cut = text_head(code, 1, TEXT_WIDTH - 10);
    if (*cut)
        g_string_append_printf(inquiry->text, "%6d | %s", line, cut);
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

static const struct edit *likeliest_edit(const struct repair *repair, int which)
{
    return repair->bugs[which].edits->pdata[0];
}

static int line_of_bug(const struct repair *repair, int which)
{
    return likeliest_edit(repair, which)->line;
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

/* Where to look, and what to look for there. `alone` is whether that edit mends every case. */
static char *advice_on(const struct inquiry *inquiry, const struct edit *edit, const char *words,
                       bool alone)
{
    if (edit_fills_gap(edit)) {
        g_autofree char *lack = edit_lack(edit);
        return g_strdup_printf("Look at %s. What seems to be missing there is %s.", words, lack);
    }
    /* An index that is bent back into its array passes, but what was lacking may be a guard. */
    if (inquiry->seen.ending == FAULT_OUTSIDE && edit->line == inquiry->seen.fault.lines[0] &&
        !edit->inserts && edit->shown->kind == NODE_INDEX) {
        g_autofree char *code = node_text(edit->shown);
        return g_strdup_printf("Look at what keeps `%s`, on line %d, inside its array. If that is "
                               "the index you meant, then a test before it, or the bound of its "
                               "loop, must make sure that the element exists.",
                               code, edit->line);
    }
    return g_strdup_printf(
        "Look at %s.%s", words,
        edit_clears(edit)
            ? " Each element needs a value from you: C does not start it at 0 or false."
        : alone ? " Compare it with what the function's comment asks for. The rest of your code "
                  "passes the visible cases once this is right."
                : "");
}

static void add_bug(const struct inquiry *inquiry, const struct repair *repair, int which)
{
    const struct edit wide = widened(inquiry->subject, repair->bugs[which].edits);
    const struct edit *edit = &wide;
    const struct mistake *mistake = repair->bugs[which].mistake;
    bool explained =
        edit->trap == TRAP_CHAINED &&
        tells_of_chain(mistake && !*inquiry->verdict->mistake ? mistake->explanation
                                                              : inquiry->verdict->explanation);
    g_autofree char *trap = explained ? NULL : trap_text(&inquiry->seen, edit);
    bool shares_line = (which > 0 && line_of_bug(repair, which - 1) == edit->line) ||
                       (which + 1 < repair->count && line_of_bug(repair, which + 1) == edit->line);
    g_autofree char *words =
        shares_line ? g_strdup_printf("line %d, as a whole", edit->line) : edit_words(edit);
    g_autofree char *text =
        trap ? g_strdup(trap)
             : advice_on(inquiry, edit, words, repair->whole && repair->count == 1);
    const char *fault = inquiry->seen.fault.text ? inquiry->seen.fault.text : "";
    bool told = trap && (strstr(fault, trap) ||
                         (edit->trap == TRAP_NO_RETURN && inquiry->seen.ending == FAULT_NO_RETURN));
    if (!told &&
        (trap || (edit_fills_gap(edit) && !shares_line) || !strstr(inquiry->text->str, words)))
        add_paragraph(inquiry, text);
    bool between = edit_fills_gap(edit) && edit->other_line != edit->line;
    if (between)
        add_code(inquiry, MIN(edit->line, edit->other_line));
    if (between || which + 1 == repair->count || line_of_bug(repair, which + 1) != edit->line)
        add_code(inquiry, between ? MAX(edit->line, edit->other_line) : edit->line);
    add_mistake(inquiry, mistake, "");
}

/* The other places where a change does as well. */
static void add_alternatives(const struct inquiry *inquiry, const struct repair *repair)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *last_lack = NULL;
    for (guint rank = 1; rank < 8; rank++) {
        for (int i = 0; i < repair->count; i++) {
            const GPtrArray *edits = repair->bugs[i].edits;
            const struct edit *edit = rank < edits->len ? edits->pdata[rank] : NULL;
            if (!edit || likeliest_edit(repair, i)->trap || !add_suspect(inquiry, edit->line))
                continue;
            g_autofree char *words = edit_words(edit);
            g_autofree char *lack = edit_fills_gap(edit) ? edit_lack(edit) : NULL;
            if (text->len)
                g_string_append_c(text, ' ');
            if (!lack)
                g_string_append_printf(text, "%s look at %s.",
                                       text->len ? "Or" : "If that is as you meant it,", words);
            else if (g_strcmp0(lack, last_lack) == 0)
                g_string_append_printf(text, "It could also go near line %d.", edit->line);
            else
                g_string_append_printf(text, "Another way to mend it is to add, near line %d, %s.",
                                       edit->line, lack);
            g_free(last_lack);
            last_lack = g_steal_pointer(&lack);
        }
    }
    add_paragraph(inquiry, text->len ? text->str : NULL);
}

static void add_repair(const struct inquiry *inquiry, const struct repair *repair)
{
    bool several =
        repair->count > 1 && line_of_bug(repair, 0) != line_of_bug(repair, repair->count - 1);
    if (several)
        add_paragraph(inquiry, "There seems to be more than one slip. Once each of these is right, "
                               "the visible cases pass.");
    for (int i = 0; i < repair->count; i++) {
        add_suspect(inquiry, line_of_bug(repair, i));
        add_bug(inquiry, repair, i);
    }
    add_mistake(inquiry, repair->rest, "There is more. ");
    if (repair->count > 0 && !repair->whole && !repair->rest)
        add_paragraph(inquiry,
                      "It will take more than the smallest change to make every case pass.");

    for (int i = 0; i < repair->count; i++)
        add_suspect(inquiry, likeliest_edit(repair, i)->other_line);
    add_alternatives(inquiry, repair);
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
        told |= 1U << likeliest_edit(repair, i)->trap;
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

/* A crash on any case tells more than a wrong value whose cause has not been found. Returns
 * whether one was told of. */
static bool add_other_fault(const struct inquiry *inquiry)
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
                ? g_strdup_printf("The case \"%s\" shows a fault more clearly.", probe->test->name)
                : NULL;
        add_paragraph(inquiry, start);
        add_remark(inquiry, seen.fault, true);
        return start != NULL;
    }
    return false;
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

/* An output that the function never mentions shows unfinished work, for which no line is to blame.
 * Returns whether there is one. */
static bool add_unwritten_output(const struct inquiry *inquiry)
{
    const struct subject *subject = inquiry->subject;
    for (guint i = 0; i < subject->routine->type->fields->len; i++) {
        const struct variable *parameter = subject->routine->variables->pdata[i];
        int arg = parameter->name ? function_arg(subject->function, parameter->name) : -1;
        if (arg < 0 || !subject->function->args[arg].writes ||
            node_uses(subject->routine->body, parameter))
            continue;
        g_autofree char *text = g_strdup_printf(
            "The function looks unfinished: nothing in it writes to `%s` yet. What you have so far "
            "may well be right. Its comment says what is still to do.",
            parameter->name);
        add_paragraph(inquiry, text);
        return true;
    }
    return false;
}

/* The stub's own lines are right, so if they are all there, the others are wrong or too few. */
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
    add_paragraph(inquiry, count == 1 ? "The rest of the function is as it was given. So either a "
                                        "step is still missing, or the fault is in this line:"
                                      : "The rest of the function is as it was given. So either a "
                                        "step is still missing, or the fault is in these lines:");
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
    if (!located || !likeliest_edit(&repair, 0)->trap)
        add_remark(inquiry, not_finite,
                   !located && !inquiry->seen.fault.text &&
                       (!*inquiry->verdict->mistake || inquiry->seen.infinite.node));
    if (leaks)
        add_remark(inquiry, leak, true);
    add_repair(inquiry, &repair);
    add_sure_traps(inquiry, &repair);
    for (int i = 0; i < repair.count; i++)
        add_macro(inquiry, likeliest_edit(&repair, i));
    bool other_case = !located && !inquiry->seen.fault.text && add_other_fault(inquiry);

    if (subject->failing && !inquiry->seen.fault.text &&
        ((!located && !*inquiry->verdict->mistake) ||
         (located && likeliest_edit(&repair, 0)->cost > 3)))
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
    if (!*inquiry->verdict->mistake && repair.count == 0 && !not_finite.text &&
        inquiry->seen.wrong_write) {
        g_autofree char *named =
            g_strdup_printf("%s That is on the case \"%s\".", inquiry->seen.wrong_write,
                            subject->failing->test->name);
        add_paragraph(inquiry, other_case ? named : inquiry->seen.wrong_write);
    }
    if (inquiry->found->suspect_lines->len == 0 && !add_unwritten_output(inquiry))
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
