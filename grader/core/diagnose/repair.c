/* Nearly every edit fails the first case that it meets, so it costs a few microseconds. If no
 * single edit will do, those that bring the outputs nearest to right are each tried as the first of
 * two. */
#include "core/diagnose/repair.h"

#include "core/diagnose/footprint.h"

#include <math.h>
#include <stdlib.h>

enum {
    CHEAP = 3,          /* the cost up to which edits are listed first */
    WINDOW = 1,         /* how much dearer than the best an edit may be, and still be a suspect */
    SECOND_BUG = 3,     /* what each further edit adds to the cost of a repair */
    LIGHT_FUEL = 12000, /* the most that a case may take, to be used for measuring progress */
    MOST_FUEL = 4000000,
    VARIATION_FUEL = 50000, /* one that takes more is passed over */

    MOST_ALIKE = 3, /* edits of one cost that are kept for one line */
    MAX_SEEDS = 12
};

struct search {
    struct subject *subject;
    int64_t limit;       /* of the subject's work */
    GPtrArray *order;    /* the probes, with those first that have turned the most edits away */
    GPtrArray *measured; /* the light ones, in a fixed order */
    struct undo applied[MAX_BUGS];
    int depth;
    const int *fault_lines;
};

/* An edit that changes what the function does, without making it right. */
struct seed {
    const struct edit *edit;
    double gain;
    int mended, broken; /* cases */
    const struct mistake *mistake;
};

static bool spent(const struct search *search)
{
    return subject_is_spent(search->subject, search->limit);
}

static bool push(struct search *search, const struct edit *edit)
{
    bool valid = edit_apply(search->subject, edit, &search->applied[search->depth]);
    search->depth += valid;
    return valid;
}

static void pop(struct search *search)
{
    edit_undo(search->subject, &search->applied[--search->depth]);
}

/* Whether every case now passes. The fuel doubles with each case passed, and starts higher for a
 * single cheap edit. */
static bool passes_all(struct search *search)
{
    g_assert(search->order != NULL);
    void **order = search->order->pdata;
    guint patience = search->depth == 1 && search->applied[0].edit->cost <= 1 ? 3 : 0;
    for (guint i = 0; i < search->order->len; i++) {
        struct probe *probe = order[i];
        /* Of a case that never ended, nobody knows how long it should take. */
        int64_t most = probe->endless ? MOST_FUEL / 8 : MOST_FUEL;
        if (subject_run(search->subject, probe,
                        MIN(probe->allowance << MIN(i + patience, 10), most)) ||
            (probe->endless && probe->fault == FAULT_OUT_OF_FUEL && 2 * i > search->order->len))
            continue;
        if (i > 0 && probe->cost <= 4 * ((struct probe *)order[i - 1])->cost + 200) {
            order[i] = order[i - 1];
            order[i - 1] = probe;
        }
        return false;
    }
    /* A variation may still break a promise about the inputs, so only a wrong value counts. */
    FOR_EACH (struct probe, probe, search->subject->variations)
        if (!subject_run(search->subject, probe, VARIATION_FUEL) && !probe->fault)
            return false;
    return true;
}

/* Of two edits that both work, the likelier disturbs the function less, and lies where the crash
 * does. This undoes the edit, which has just been applied, and gives a copy with its cost adjusted.
 */
static struct edit *weighed(struct search *search, const struct edit *edit)
{
    struct subject *subject = search->subject;
    struct edit *copy =
        memcpy(unit_alloc(subject->exercise->unit, sizeof *edit), edit, sizeof *edit);
    struct footprint after = footprint_of(subject, search->measured);
    pop(search);
    struct footprint before = footprint_of(subject, search->measured);
    bool at_fault = !edit->inserts &&
                    (edit->line == search->fault_lines[0] || edit->line == search->fault_lines[1]);
    copy->cost += footprint_disturbance(&before, &after) - at_fault;
    return copy;
}

/* Of two places for a missing statement, the later is nearer to where it is needed. */
static int compare_found(const void *a, const void *b)
{
    const struct edit *x = *(struct edit *const *)a;
    const struct edit *y = *(struct edit *const *)b;
    return x->cost != y->cost         ? x->cost - y->cost
           : x->inserts && y->inserts ? y->line - x->line
                                      : x->inserts - y->inserts;
}

static bool overlaps(const struct search *search, const struct edit *edit)
{
    for (int i = 0; i < search->depth; i++) {
        const struct edit *other = search->applied[i].edit;
        if (other == edit ||
            (other->count && edit->count && other->changes[0].target == edit->changes[0].target))
            return true;
    }
    return false;
}

/* Add to `found` the edits that make every case pass, up to a little dearer than the cheapest. With
 * `stale`, the list was made before the edits now applied. */
static void try_edits(struct search *search, const GPtrArray *edits, int most, bool stale,
                      GPtrArray *found)
{
    FOR_EACH (const struct edit, edit, edits) {
        most = found->len ? MIN(most, ((struct edit *)found->pdata[0])->cost + WINDOW) : most;
        if (edit->cost > most || spent(search))
            return;
        /* More of one kind on one line would tell nothing new. */
        int alike = 0;
        FOR_EACH (const struct edit, other, found)
            alike += other->line != edit->line || other->cost > edit->cost ||
                             (edit->trap && !other->trap)
                         ? 0
                     : other->cost == edit->cost && other->shown != edit->shown ? 1
                                                                                : MOST_ALIKE;
        if (alike >= MOST_ALIKE || (stale && overlaps(search, edit)) || !push(search, edit))
            continue;
        if (!passes_all(search)) {
            pop(search);
            continue;
        }
        g_ptr_array_add(found, weighed(search, edit));
        g_ptr_array_sort(found, compare_found);
    }
}

/* The single edits that finish the repair. The dear ones are listed only if they are needed. */
static GPtrArray *find_edits(struct search *search, int most)
{
    GPtrArray *found = g_ptr_array_new();
    for (int least = 0, top = MIN(CHEAP, most); least <= most && !spent(search);
         least = top + 1, top = MIN(top + 2, most)) {
        g_autoptr(GPtrArray) edits = edits_list(search->subject, least, top, search->limit);
        try_edits(search, edits, top, false, found);
        most = found->len ? MIN(most, ((struct edit *)found->pdata[0])->cost + WINDOW) : most;
    }
    return found;
}

/* How near an output is to right, from 0 to 1. It is also mixed into a hash of the behaviour. */
static double nearness(const struct probe *probe, size_t arg, uint64_t *hash)
{
    const struct test *test = probe->test;
    enum type type = test->call.function->args[arg].type;
    GBytes *expected = test->expected.out[arg];
    size_t count = type == TYPE_CHAR ? 0 : outcome_count(&test->call, &test->expected, arg);
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        double want = value_number(expected, type, i);
        double got = value_number(probe->got.out[arg], type, i);
        double error = want == got ? 0 : fabs(want - got) / fmax(fmax(fabs(want), fabs(got)), 1e-3);
        total += error <= TOLERANCE ? 1 : error < 1 ? 0.3 * (1 - error) : 0;
        *hash = *hash * 1000003 + (isnan(got) ? 1 : (union value){.f = (float)got}.u >> 29);
    }
    bool agrees = type != TYPE_CHAR ||
                  outcome_difference(&test->call, &test->expected, &probe->got, arg) == SIZE_MAX;
    *hash = *hash * 31 + agrees;
    return count ? total / (double)count : agrees;
}

/* How near the function is to right on the light cases. False, to save time, as soon as it has
 * broken several that passed. */
static bool measure(const struct search *search, struct seed *seed, uint64_t *hash)
{
    *hash = 0;
    const struct function *function = search->subject->function;
    FOR_EACH (struct probe, probe, search->measured) {
        bool passed = subject_run(search->subject, probe, probe->allowance);
        seed->mended += passed && !probe->passed;
        seed->broken += !passed && probe->passed;
        *hash = *hash * 31 + probe->fault + 32 * (uint64_t)passed;
        double near = 0;
        int outputs = 0;
        for (size_t arg = 0; !passed && !probe->fault && arg < function->count; arg++)
            if (function->args[arg].writes)
                near += nearness(probe, arg, hash), outputs++;
        seed->gain += passed ? 1 : probe->fault ? 0 : 0.15 + 0.6 * near / outputs;
        if (seed->broken > 2 + seed->mended)
            return false;
    }
    return true;
}

static double promise(const struct seed *seed)
{
    return seed->gain * (1 - 0.1 * seed->edit->cost) + (seed->edit->trap ? 3 : 0) +
           (seed->mistake ? 2 : 0) - 0.1 * seed->edit->cost;
}

static int compare_seeds(const void *a, const void *b)
{
    return (promise(a) < promise(b)) - (promise(a) > promise(b));
}

/* The edits that change the function's behaviour, with only the cheapest for each behaviour. */
static GArray *find_seeds(struct search *search, const GPtrArray *edits, int64_t share)
{
    GArray *seeds = g_array_new(FALSE, FALSE, sizeof(struct seed));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct seed start = {0};
    uint64_t hash;
    (void)measure(search, &start, &hash);
    g_hash_table_add(seen, GSIZE_TO_POINTER(hash));
    int64_t limit = MIN(search->limit, search->subject->work + share);
    FOR_EACH (const struct edit, edit, edits) {
        if (search->subject->work >= limit)
            break;
        struct seed seed = {.edit = edit, .gain = -start.gain};
        if (!push(search, edit))
            continue;
        if (measure(search, &seed, &hash) && g_hash_table_add(seen, GSIZE_TO_POINTER(hash))) {
            seed.mistake = seed.gain > 0 ? subject_mistake(search->subject) : NULL;
            g_array_append_val(seeds, seed);
        }
        pop(search);
    }
    g_array_sort(seeds, compare_seeds);
    return seeds;
}

/* The cheapest set of edits so far that makes every case pass. */
struct best {
    int count, cost;
    const struct edit *edits[MAX_BUGS];
};

static void consider(const struct search *search, const GPtrArray *found, struct best *best)
{
    struct best this = {.count = search->depth + 1, .cost = SECOND_BUG * search->depth};
    for (int i = 0; found->len && i < this.count; i++) {
        this.edits[i] = i < search->depth ? search->applied[i].edit : found->pdata[0];
        this.cost += this.edits[i]->cost;
    }
    if (found->len && (!best->count || this.cost < best->cost))
        *best = this;
}

/* The most that one more edit may cost, and still make for a better repair. */
static int room(const struct search *search, const struct best *best, int most)
{
    int cost = SECOND_BUG * search->depth;
    for (int i = 0; i < search->depth; i++)
        cost += search->applied[i].edit->cost;
    return best->count ? MIN(most, best->cost - cost - 1) : most;
}

/* Try a seed with each edit of a list that was made without it, or else with a fresh list. */
static void follow(struct search *search, const struct seed *seed, const GPtrArray *edits, int most,
                   struct best *best)
{
    if (spent(search) || !push(search, seed->edit))
        return;
    most = room(search, best, most);
    g_autoptr(GPtrArray) found = edits ? g_ptr_array_new() : find_edits(search, most);
    if (edits)
        try_edits(search, edits, most, true, found);
    consider(search, found, best);
    pop(search);
}

static void search_pairs(struct search *search, const GArray *seeds, const GPtrArray *edits,
                         struct best *best)
{
    const struct seed *list = (const void *)seeds->data;
    for (guint i = 0; i < MIN(seeds->len, MAX_SEEDS); i++)
        follow(search, &list[i], NULL, CHEAP, best);
    for (guint i = 0; i < MIN(seeds->len, 2); i++)
        follow(search, &list[i], NULL, CHEAP + 2, best);
    /* Two bugs can each hide what mending the other gains. */
    for (guint i = MAX_SEEDS; i < seeds->len; i++)
        if (list[i].edit->cost <= 2)
            follow(search, &list[i], edits, list[i].edit->cost <= 1 ? 2 : 1, best);
}

static void search_triples(struct search *search, const GArray *seeds, struct best *best)
{
    const struct seed *first = (const void *)seeds->data;
    if (best->count || seeds->len == 0 || first->gain <= 0 || spent(search) ||
        !push(search, first->edit))
        return;
    g_autoptr(GPtrArray) edits = edits_list(search->subject, 0, CHEAP, search->limit);
    g_autoptr(GArray) seconds =
        find_seeds(search, edits, (search->limit - search->subject->work) / 2);
    for (guint i = 0; i < MIN(seconds->len, MAX_SEEDS / 2); i++)
        follow(search, &g_array_index(seconds, struct seed, i), NULL, CHEAP, best);
    pop(search);
}

/* With all other bugs mended, name one, and find the other ways to mend it. */
static void describe_bug(struct search *search, const struct best *best, int which, struct bug *bug)
{
    const struct edit *edit = best->edits[which];
    bool valid = true;
    for (int i = 0; i < best->count; i++)
        valid = valid && (i == which || push(search, best->edits[i]));
    /* Name no mistake if the other edits break more cases than they mend: they may have caused it.
     */
    struct seed rest = {0};
    uint64_t hash;
    bool honest = valid && measure(search, &rest, &hash) && rest.broken <= rest.mended;
    bug->mistake = honest ? subject_mistake(search->subject) : NULL;
    bug->edits = valid ? find_edits(search, MAX(edit->cost + WINDOW, CHEAP)) : g_ptr_array_new();
    if (bug->edits->len == 0)
        g_ptr_array_add(bug->edits, (void *)edit);
    while (search->depth > 0)
        pop(search);
}

/* With no whole repair, one edit may still be beyond doubt. */
static void settle_for_part(struct search *search, const GArray *seeds, struct repair *repair)
{
    for (guint i = 0; i < MIN(seeds->len, 3); i++) {
        const struct seed *seed = &g_array_index(seeds, struct seed, i);
        int cost = seed->edit->cost;
        bool ends = !search->subject->failing->endless;
        bool sure = (seed->mistake && cost <= CHEAP && seed->mended > 0 && ends) ||
                    (seed->edit->trap && seed->gain > 0 && cost == 0);
        /* Wrecking a function can also make it behave as a known mistake. */
        if (!sure || !push(search, seed->edit) ||
            weighed(search, seed->edit)->cost > seed->edit->cost + 1)
            continue;
        repair->count = 1;
        repair->rest = seed->mistake;
        repair->bugs[0].edits = g_ptr_array_new();
        g_ptr_array_add(repair->bugs[0].edits, (void *)seed->edit);
        return;
    }
}

static int compare_bugs(const void *a, const void *b)
{
    const struct edit *x = ((const struct bug *)a)->edits->pdata[0];
    const struct edit *y = ((const struct bug *)b)->edits->pdata[0];
    return x->line - y->line;
}

static int compare_probes(const void *a, const void *b)
{
    const struct probe *x = *(struct probe *const *)a;
    const struct probe *y = *(struct probe *const *)b;
    int64_t first = x->cost * (x->passed ? 8 : 1);
    int64_t second = y->cost * (y->passed ? 8 : 1);
    return (first > second) - (first < second);
}

void repair_search(struct subject *subject, int64_t budget, const int fault_lines[2],
                   struct repair *repair)
{
    *repair = (struct repair){0};
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_autoptr(GPtrArray) measured = g_ptr_array_new();
    g_ptr_array_extend(order, subject->probes, NULL, NULL);
    g_ptr_array_sort(order, compare_probes);
    FOR_EACH (struct probe, probe, order)
        if (measured->len < MAX_MEASURED && (probe->cost <= LIGHT_FUEL || measured->len == 0))
            g_ptr_array_add(measured, probe);
    struct search search = {.subject = subject,
                            .limit = budget / 2,
                            .order = order,
                            .measured = measured,
                            .fault_lines = fault_lines};
    if (!subject->failing || passes_all(&search))
        return;

    /* A dear single edit is no likelier than two cheap ones. */
    struct best best = {0};
    g_autoptr(GPtrArray) singles = find_edits(&search, MOST_COST);
    consider(&search, singles, &best);
    search.limit = budget;
    if (!best.count || best.cost > SECOND_BUG + 2) {
        g_autoptr(GPtrArray) edits = edits_list(subject, 0, CHEAP + 1, budget);
        g_autoptr(GArray) seeds = find_seeds(&search, edits, budget / 4);
        search_pairs(&search, seeds, edits, &best);
        search_triples(&search, seeds, &best);
        if (!best.count)
            settle_for_part(&search, seeds, repair);
    }
    if (!best.count)
        return;
    *repair = (struct repair){.count = best.count, .whole = true};
    search.limit = subject->work + budget / 4;
    if (best.count == 1)
        repair->bugs[0].edits = g_steal_pointer(&singles);
    for (int i = 0; best.count > 1 && i < best.count; i++)
        describe_bug(&search, &best, i, &repair->bugs[i]);
    qsort(repair->bugs, (size_t)best.count, sizeof *repair->bugs, compare_bugs);
}

void repair_clear(struct repair *repair)
{
    for (int i = 0; i < repair->count; i++)
        g_ptr_array_unref(repair->bugs[i].edits);
}
