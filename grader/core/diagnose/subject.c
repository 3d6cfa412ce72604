#include "core/diagnose/subject.h"

#include "core/edit/outline.h"
#include "core/interpret/parse.h"
#include "core/run/solver.h"
#include "core/verdict/judge.h"

enum {
    FIRST_FUEL = 2000000, /* for a case of the function as it was written */
    HURRIED_FUEL = 60000, /* once one has run out */
    ENDLESS_FUEL =
        25000, /* for each edit of a function that never ends, since most will not either */
    MAX_ROUTINES = 16,
    MAX_WARM_UPS = 4, /* the case itself, and those just before it */
    WARM_UP_SIZE = 400,
    RUN_FUEL = 40,      /* what it takes to set a run up */
    LOOK_UP_FUEL = 3000 /* and to search the recorded answers */
};

/* What the record says of a question, whose arguments are given as a harness gives them. */
static struct outcome *look_up(const struct exercise *exercise, const char *name,
                               const void *const *inputs, const size_t *sizes, size_t count)
{
    struct helpers helpers = recorded_helpers(&exercise->suite);
    struct outcome *answer = g_new0(struct outcome, 1);
    g_auto(Call) question = {.function = helpers.find(helpers.data, name)};
    if (!question.function || question.function->count != count)
        return answer;
    for (size_t i = 0; i < count; i++)
        question.in[i] =
            inputs[i] && question.function->args[i].reads ? g_bytes_new(inputs[i], sizes[i]) : NULL;
    if (call_measure(&question, NULL))
        (void)helpers.answer(helpers.data, &question, answer, NULL);
    return answer;
}

static const struct outcome *find_answer(struct machine *machine, const char *name,
                                         const void *const *inputs, const size_t *sizes,
                                         size_t count)
{
    const struct exercise *exercise = machine->asker;
    GString *bytes = g_string_new(name);
    for (size_t i = 0; i < count; i++)
        g_string_append_len(g_string_append_c(bytes, '|'), inputs[i] ? inputs[i] : "",
                            inputs[i] ? (gssize)sizes[i] : 0);
    g_autoptr(GBytes) key = g_string_free_to_bytes(bytes);
    struct outcome *answer = g_hash_table_lookup(exercise->answers, key);
    machine->fuel -= 40 + (int64_t)g_bytes_get_size(key) / 4;
    if (!answer) {
        answer = look_up(exercise, name, inputs, sizes, count);
        g_hash_table_insert(exercise->answers, g_bytes_ref(key), answer);
        machine->extra_work += LOOK_UP_FUEL;
    }
    return answer;
}

/* harness_ask. Each of its arguments is two pointers and a size. */
static union value ask(struct machine *machine, const struct node *call, const union value *args)
{
    size_t length;
    const char *name = memory_string(machine, call, args[0].u, SIZE_MAX, &length);
    size_t count = MIN(args[2].u, MAX_ARGS);
    uint64_t parts[MAX_ARGS][3];
    memcpy(parts, memory_read(machine, call, args[1].u, count * sizeof *parts),
           count * sizeof *parts);
    const void *inputs[MAX_ARGS] = {0};
    size_t sizes[MAX_ARGS] = {0};
    for (size_t i = 0; i < count; i++) {
        sizes[i] = parts[i][2];
        inputs[i] = parts[i][0] ? memory_read(machine, call, parts[i][0], sizes[i]) : NULL;
    }
    const struct outcome *answer = find_answer(machine, name, inputs, sizes, count);
    if (answer->ending != ENDING_RETURNED)
        MACHINE_FAIL(machine, FAULT_UNANSWERED, .node = call);
    for (size_t i = 0; i < count; i++) {
        size_t size =
            answer->out[i] && parts[i][1] ? MIN(sizes[i], g_bytes_get_size(answer->out[i])) : 0;
        if (size > 0)
            memcpy(memory_write(machine, call, parts[i][1], size),
                   g_bytes_get_data(answer->out[i], NULL), size);
    }
    return (union value){0};
}

struct exercise *exercise_new(const struct lesson *lesson, const struct suite *suite,
                              struct suite *variations, const struct lesson_result *verdict,
                              const char *source, const char *preprocessed)
{
    g_autoptr(Exercise) exercise = g_new(struct exercise, 1);
    *exercise = (struct exercise){lesson,
                                  suite,
                                  variations,
                                  verdict,
                                  g_strsplit(source, "\n", -1),
                                  .budget = 280000000,
                                  .most_fuel = INT64_MAX,
                                  .unit = unit_parse(preprocessed),
                                  .answers = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                                   (GDestroyNotify)g_bytes_unref,
                                                                   outcome_free)};
    exercise->line_count = (int)g_strv_length(exercise->lines);
    exercise->machine = machine_new(exercise->unit);
    if (!exercise->machine)
        return NULL;
    exercise->machine->ask = ask;
    exercise->machine->asker = exercise;
    return g_steal_pointer(&exercise);
}

void exercise_free(struct exercise *exercise)
{
    g_clear_pointer(&exercise->machine, machine_free);
    g_hash_table_unref(exercise->answers);
    unit_free(exercise->unit);
    record_free(exercise->variations);
    g_strfreev(exercise->lines);
    g_free(exercise);
}

const char *exercise_line(const struct exercise *exercise, int line)
{
    return line >= 1 && line <= exercise->line_count ? exercise->lines[line - 1] : "";
}

static struct probe *probe_new(const struct test *test)
{
    struct probe *probe = g_new0(struct probe, 1);
    probe->test = test;
    for (size_t i = 0; i < test->call.function->count; i++) {
        const struct arg *arg = &test->call.function->args[i];
        size_t size = probe->sizes[i] = test->call.counts[i] * type_size(arg->type);
        probe->data[i] = g_malloc0(2 * size + 8);
        probe->unset[i] = probe->data[i] + size;
        probe->got.out[i] = arg->writes ? g_bytes_new_static(probe->data[i], size) : NULL;
    }
    return probe;
}

static void probe_free(void *pointer)
{
    struct probe *probe = pointer;
    outcome_clear(&probe->got);
    for (size_t i = 0; i < MAX_ARGS; i++)
        g_free(probe->data[i]);
    g_free(probe);
}

const struct arg *probe_argument(const struct probe *probe, const struct block *block)
{
    for (size_t i = 0; i < probe->test->call.function->count; i++)
        if (probe->data[i] == block->data)
            return &probe->test->call.function->args[i];
    return NULL;
}

uint64_t probe_first_wrong(const struct subject *subject, const struct probe *probe, size_t *arg,
                           size_t *index)
{
    const struct machine *machine = subject->exercise->machine;
    const struct test *test = probe->test;
    for (uint32_t block = 1; !probe->fault && block < machine->block_count; block++) {
        const struct arg *given = probe_argument(probe, &machine->blocks[block]);
        if (!given || !given->writes || given->type == TYPE_CHAR)
            continue;
        *arg = (size_t)(given - subject->function->args);
        *index = outcome_difference(&test->call, &test->expected, &probe->got, *arg);
        if (*index < test->call.counts[*arg])
            return address_of(block, (int64_t)(*index * type_size(given->type)));
    }
    return 0;
}

static union value pass_argument(struct machine *machine, const struct probe *probe, size_t i)
{
    const struct arg *arg = &probe->test->call.function->args[i];
    GBytes *input = probe->test->call.in[i];
    if (!arg->array)
        return arg->type == TYPE_DOUBLE ? (union value){.f = value_number(input, arg->type, 0)}
                                        : (union value){.u = value_integer(input, arg->type, 0)};
    if (input && probe->sizes[i] > 0)
        memcpy(probe->data[i], g_bytes_get_data(input, NULL), probe->sizes[i]);
    else
        memset(probe->data[i], UNSET_BYTE, probe->sizes[i]);
    machine->fuel -= (int64_t)probe->sizes[i] / 64;
    uint64_t address =
        machine_lend(machine, probe->data[i], probe->unset[i], probe->sizes[i], input != NULL);
    /* An array that goes both ways may come with room that is still to be filled. */
    size_t size = type_size(arg->type);
    for (size_t at = 0; input && arg->writes && at * size < probe->sizes[i]; at++)
        if (probe->data[i][at * size] == UNSET_BYTE && value_is_unset(input, arg->type, at))
            memset(probe->unset[i] + at * size, 1, size);
    return (union value){.u = address};
}

static bool call_once(const struct subject *subject, struct probe *probe)
{
    struct machine *machine = subject->exercise->machine;
    const struct function *function = subject->function;
    const struct call *call = &probe->test->call;
    size_t count = function->count - function->returns;
    union value args[MAX_ARGS] = {0};
    for (size_t i = 0; i < count; i++)
        args[i] = pass_argument(machine, probe, i);
    union value result = {0};
    machine_call(machine, subject->entry, args, &result);
    for (size_t i = 0; !machine->fault.kind && i < count; i++) {
        const struct block *block = function->args[i].array && !function->args[i].writes
                                        ? machine_block(machine, args[i].u)
                                        : NULL;
        if (block && block->first_write &&
            memcmp(probe->data[i], g_bytes_get_data(call->in[i], NULL), probe->sizes[i]) != 0)
            machine->fault = (struct fault){FAULT_CHANGED_INPUT, block->first_write, args[i].u, 0};
    }
    if (function->returns) {
        enum type type = function->args[count].type;
        int narrow = (int)result.i;
        bool flag = result.u;
        memcpy(probe->data[count],
               type == TYPE_INT                         ? (void *)&narrow
               : type == TYPE_BOOL || type == TYPE_CHAR ? (void *)&flag
                                                        : &result,
               probe->sizes[count]);
    }
    probe->fault = machine->fault.kind;
    probe->got.ending = !probe->fault                   ? ENDING_RETURNED
                        : probe->fault == FAULT_REFUSED ? ENDING_REFUSED
                                                        : ENDING_CRASHED;
    return !probe->fault && outcomes_agree(call, &probe->test->expected, &probe->got);
}

bool subject_run(struct subject *subject, struct probe *probe, int64_t fuel)
{
    struct machine *machine = subject->exercise->machine;
    fuel = MIN(fuel, subject->exercise->most_fuel);
    machine_reset(machine);
    machine->extra_work = RUN_FUEL + machine->unit->statics->len / 4;
    void (*watch)(struct machine *, const struct event *) = machine->watch;
    machine->watch = NULL;
    guint end = 0;
    for (guint i = 0; i < subject->warm_ups->len; i++)
        end =
            ((const struct probe *)subject->warm_ups->pdata[i])->test == probe->test ? i + 1 : end;
    for (guint i = end > MAX_WARM_UPS ? end - MAX_WARM_UPS : 0; i < end; i++) {
        machine->fuel = fuel;
        (void)call_once(subject, subject->warm_ups->pdata[i]);
        machine->extra_work += fuel - machine->fuel;
    }
    machine->watch = watch;
    machine->fuel = fuel;
    bool passed = call_once(subject, probe);
    probe->spent = fuel - machine->fuel;
    subject->work += probe->spent + machine->extra_work;
    return passed;
}

const struct mistake *subject_mistake(struct subject *subject)
{
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    FOR_EACH (struct mistake, mistake, subject->exercise->suite->mistakes)
        if (strcmp(mistake->function, subject->function->name) == 0)
            g_ptr_array_add(left, mistake);
    bool fails = false;
    for (guint i = 0; left->len > 0 && i < subject->probes->len; i++) {
        struct probe *probe = subject->probes->pdata[i];
        fails |= !subject_run(subject, probe, 8 * probe->allowance);
        for (guint j = left->len; j-- > 0;) {
            const struct outcome *known =
                test_outcome_of(probe->test, ((struct mistake *)left->pdata[j])->id);
            if (test_size(probe->test) <= LARGE_CASE &&
                !outcomes_agree(&probe->test->call, known, &probe->got))
                g_ptr_array_remove_index(left, j);
        }
    }
    return fails && left->len == 1 ? left->pdata[0] : NULL;
}

/* Whether the compiled file is known to have passed a case. */
static bool passed_compiled(const struct exercise *exercise, const struct test *test)
{
    FOR_EACH (const struct group_result, group, exercise->verdict->groups)
        if (!group->hidden && strcmp(group->function, test->call.function->name) == 0 &&
            strcmp(group->topic, test->topic) == 0)
            return group->passed;
    return false;
}

static void add_probes(struct subject *subject)
{
    const struct exercise *exercise = subject->exercise;
    const struct function_result *verdict =
        records_find(exercise->verdict->functions, subject->function->name);
    int64_t fuel = FIRST_FUEL;
    FOR_EACH (const struct test, test, exercise->suite->tests) {
        bool shown = strcmp(test->name, verdict->finding.case_name) == 0;
        if (test->call.function != subject->function || (test_size(test) > LARGE_CASE && !shown))
            continue;
        struct probe *probe = probe_new(test);
        probe->passed = subject_run(subject, probe, shown ? FIRST_FUEL : fuel);
        g_ptr_array_add(subject->tried, probe);
        subject->shown = shown || !subject->shown ? probe : subject->shown;
        bool endless = probe->endless = probe->fault == FAULT_OUT_OF_FUEL;
        bool slow_compiled =
            verdict->finding.ending == ENDING_TIMEOUT || verdict->finding.ending == ENDING_MEMORY;
        fuel = endless ? HURRIED_FUEL : fuel;
        /* The compiled file may get away with reading what is not set, on some cases. */
        if (probe->fault == FAULT_UNSUPPORTED || probe->fault == FAULT_BLANK ||
            (endless && !slow_compiled) ||
            (!probe->passed && probe->fault != FAULT_UNSET && passed_compiled(exercise, test)))
            continue;
        int64_t size = (int64_t)test_size(test);
        probe->cost = probe->fault ? MAX(40 * size, endless ? 0 : probe->spent) : probe->spent;
        /* A run that did not finish tells nothing of what a whole one takes. */
        probe->allowance = 1500 + 3 * probe->cost + 200 * size +
                           (endless        ? ENDLESS_FUEL
                            : probe->fault ? HURRIED_FUEL
                                           : 0);
        g_ptr_array_add(subject->probes, probe);
        if (!probe->passed && (shown || !subject->failing))
            subject->failing = probe;
    }
    FOR_EACH (const struct test, test, exercise->variations->tests) {
        if (test->call.function == subject->function) {
            g_ptr_array_add(subject->tried, probe_new(test));
            g_ptr_array_add(subject->variations, subject->tried->pdata[subject->tried->len - 1]);
        }
    }
}

/* Another function of the lesson that has passed its own cases is taken to be right. */
static void add_routines(struct subject *subject, const struct node *node)
{
    for (int i = 0; i < node->count; i++)
        add_routines(subject, node->kids[i]);
    const struct routine *routine = node->kind == NODE_ROUTINE ? node->routine : NULL;
    if (!routine || !routine->body || !routine->body->own ||
        subject->routines->len == MAX_ROUTINES ||
        g_ptr_array_find(subject->routines, routine, NULL))
        return;
    const struct function_result *verdict =
        records_find(subject->exercise->verdict->functions, routine->name);
    if (verdict && verdict->status == STATUS_PASSED && routine != subject->routine)
        return;
    g_ptr_array_add(subject->routines, (void *)routine);
    add_routines(subject, routine->body);
}

static void mark_given(struct subject *subject)
{
    const struct exercise *exercise = subject->exercise;
    g_autofree char *stub = outline_code(exercise->suite->stub);
    size_t length = 0;
    const char *start = outline_function(stub, subject->function->name, &length);
    g_autofree char *body = g_strndup(start ? start : "", length);
    g_auto(GStrv) pieces = g_strsplit(body, "____", -1);
    g_autoptr(GString) whole = g_string_new(subject->function->name);
    subject->given = g_new0(bool, (size_t)exercise->line_count + 1);
    int last = MIN(node_last_line(exercise->unit, subject->routine->body), exercise->line_count);
    for (int line = MAX(subject->routine->body->line, 1); line <= last; line++) {
        g_autofree char *code = outline_code(exercise->lines[line - 1]);
        g_string_append(whole, code);
        for (char **piece = pieces; *piece && *code; piece++)
            subject->given[line] |= strstr(*piece, code) != NULL;
    }
    /* Whatever stands between the stub's blanks must be there, in order. */
    const char *at = whole->str;
    for (char **piece = pieces; at && *piece; piece++) {
        const char *wanted = piece == pieces ? strchr(*piece, '{') : *piece + strspn(*piece, ";");
        at = wanted ? strstr(at, wanted) : NULL;
    }
    subject->intact = at != NULL && *pieces;
    for (char **piece = pieces; *piece; piece++)
        subject->has_given |=
            strpbrk(piece == pieces ? *piece + strcspn(*piece, "{") : *piece, "=(") != NULL;
}

/* Under the grader, a static variable holds what the cases before have left in it. */
static void add_warm_ups(struct subject *subject)
{
    bool keeps_state = false;
    FOR_EACH (const struct variable, variable, subject->exercise->unit->statics)
        keeps_state |= variable->declaration && variable->declaration->own && !variable->is_const;
    const struct suite *suite = subject->exercise->suite;
    g_autoptr(Trial) trial = keeps_state ? trial_new(suite, false) : NULL;
    FOR_EACH (const struct group, group, trial ? trial->groups : NULL) {
        for (guint i = 0; group->function == subject->function && i < group->cases->len; i++) {
            const struct test *test = suite->tests->pdata[g_array_index(group->cases, guint, i)];
            if (test_size(test) <= WARM_UP_SIZE)
                g_ptr_array_add(subject->warm_ups, probe_new(test));
        }
    }
}

struct subject *subject_new(struct exercise *exercise, const struct function *function)
{
    g_autoptr(Subject) subject = g_new(struct subject, 1);
    *subject = (struct subject){.exercise = exercise,
                                .function = function,
                                .entry = unit_routine(exercise->unit, function->entry),
                                .routine = unit_routine(exercise->unit, function->name),
                                .routines = g_ptr_array_new(),
                                .tried = g_ptr_array_new_with_free_func(probe_free),
                                .probes = g_ptr_array_new(),
                                .variations = g_ptr_array_new(),
                                .warm_ups = g_ptr_array_new_with_free_func(probe_free)};
    if (!subject->entry || !subject->routine ||
        subject->entry->type->fields->len != function->count - function->returns)
        return NULL;
    add_warm_ups(subject);
    add_routines(subject, &(struct node){.kind = NODE_ROUTINE, .routine = subject->routine});
    mark_given(subject);
    add_probes(subject);
    return subject->shown ? g_steal_pointer(&subject) : NULL;
}

void subject_free(struct subject *subject)
{
    g_ptr_array_unref(subject->probes);
    g_ptr_array_unref(subject->variations);
    g_ptr_array_unref(subject->warm_ups);
    g_ptr_array_unref(subject->tried);
    g_ptr_array_unref(subject->routines);
    g_free(subject->given);
    g_free(subject);
}
