#include "quiz/draw.h"

#include "core/base/text.h"
#include "quiz/answer.h"
#include "quiz/chance.h"
#include "quiz/inputs.h"
#include "quiz/listing.h"
#include "quiz/wording.h"

#include <math.h>

enum {
    MAX_DRAWS = 3000, /* for one version */
    /* How many usable draws may be passed over because they are like earlier versions, and because
     * their right option stands where it has often stood among the sorted ones. */
    PATIENCE_WITH_REPEATS = 20,
    PATIENCE_WITH_RANKS = 10
};

/* An input must be this far from any boundary: four times what rounding to two decimals moves it.
 */
#define NUDGE 0.02

/* What came of one draw of inputs. */
enum verdict {
    DRAW_USABLE,
    DRAW_FAILED, /* with an error */
    DRAW_REPEATED,
    DRAW_WORN_RANK,
    DRAW_UNPRINTABLE,
    DRAW_ALIKE,
    DRAW_AT_BOUNDARY,
    VERDICTS
};

static const char *const verdict_reasons[VERDICTS] = {
    [DRAW_UNPRINTABLE] = "the code crashes, or its result is unset or out of range",
    [DRAW_ALIKE] = "the mistakes give results too like each other, or too like the solution's",
    [DRAW_AT_BOUNDARY] = "the result changes if an input moves a little",
};

/* What lasts from one version of a question to the next. */
struct drawer {
    struct generator *generator;
    const struct question *question;
    struct listings *listings;
    struct wording wording; /* for inputs of this shape */
    char *shape;
    GHashTable *stems; /* of the versions so far */
    char *last_answer;
    guint ranks[OPTIONS]; /* how often the right option was the smallest, and so on */
    /* The version that is being drawn. */
    struct listing *subject; /* the code whose result it is about */
    int counts[VERDICTS];    /* of its draws so far */
    bool scarce;             /* usable draws are so few that the next one will do */
    GError **error;
};

/* A listing, and what it gives. */
struct candidate {
    const struct listing *listing;
    struct answer *answer;
    double size;
};

static void candidate_free(void *data)
{
    answer_free(((struct candidate *)data)->answer);
    g_free(data);
}

/* NULL on failure. */
static struct answer *run_listing(const struct drawer *drawer, struct listing *listing,
                                  const struct test *test, const struct call *call)
{
    g_auto(Outcome) outcome = {0};
    g_autoptr(Answer) answer = answer_new();
    if (!listing_call(drawer->listings, listing, call, &outcome, drawer->error) ||
        !answer_fill(answer, drawer->wording.answer,
                     (struct values){drawer->question, test, &outcome}, drawer->error))
        return NULL;
    answer->printable &= outcome.ending == ENDING_RETURNED;
    return g_steal_pointer(&answer);
}

static struct answer *run_nudged(const struct drawer *drawer, struct listing *listing,
                                 const struct test *test, size_t arg, size_t element, double nudge)
{
    g_auto(Call) call = {0};
    call_copy(&call, &test->call);
    g_autofree double *numbers = input_numbers(&call, arg);
    numbers[element] += nudge;
    call_set(&call, call.function->args[arg].name,
             value_from_numbers(TYPE_DOUBLE, numbers, call.counts[arg]));
    return run_listing(drawer, listing, test, &call);
}

/* Move one input down and up. One that would cross 0, as a probability may not, goes up twice. */
static enum verdict check_boundary(const struct drawer *drawer, struct listing *listing,
                                   const struct test *test, size_t arg, size_t element,
                                   const struct answer *answer)
{
    bool crosses = fabs(value_number(test->call.in[arg], TYPE_DOUBLE, element)) <= NUDGE;
    g_autoptr(Answer) higher = run_nudged(drawer, listing, test, arg, element, NUDGE);
    g_autoptr(Answer) other =
        higher ? run_nudged(drawer, listing, test, arg, element, crosses ? 2 * NUDGE : -NUDGE)
               : NULL;
    if (!other)
        return DRAW_FAILED;
    bool smooth = crosses ? answer_is_between(higher, answer, other)
                          : answer_is_between(answer, other, higher);
    return smooth ? DRAW_USABLE : DRAW_AT_BOUNDARY;
}

/* Likewise each double of the stem in turn. */
static enum verdict check_boundaries(const struct drawer *drawer, struct listing *listing,
                                     const struct test *test, const struct answer *stem,
                                     const struct answer *answer)
{
    const struct call *call = &test->call;
    enum verdict verdict = DRAW_USABLE;
    for (size_t arg = 0; arg < call->function->count; arg++) {
        bool moves = stem->inputs[arg] && call->function->args[arg].type == TYPE_DOUBLE;
        for (size_t i = 0; moves && verdict == DRAW_USABLE && i < call->counts[arg]; i++)
            verdict = check_boundary(drawer, listing, test, arg, i, answer);
    }
    return verdict;
}

static void add_choice(struct item *item, const char *text, bool right, const char *lead,
                       const struct mistake *mistake)
{
    struct choice *choice = record_new(&choice_schema);
    record_set(&choice->text, text);
    choice->right = right;
    g_autoptr(GString) why = g_string_new(lead);
    if (mistake)
        html_add(why, " \u201c%s\u201d", mistake->explanation);
    record_set(&choice->why, why->str);
    g_ptr_array_add(item->choices, choice);
}

static void add_result_choice(const struct drawer *drawer, struct item *item,
                              const struct candidate *result)
{
    bool right = result->listing == drawer->subject;
    const struct mistake *mistake = result->listing->mistake;
    const char *lead = right ? "" : "This is the result of a known mistake:";
    if (drawer->question->kind == QUESTION_CODE && right)
        lead = mistake ? "The code has a known mistake:" : "The code has no mistake.";
    else if (drawer->question->kind == QUESTION_CODE)
        lead = mistake ? "It would give this with a mistake that it does not have:"
                       : "Correct code would give this, but this code has a mistake.";
    add_choice(item, result->answer->html->str, right, lead, mistake);
}

/* The rank by size of the first of the results; OPTIONS if any two are too close. */
static guint rank_of_first(const struct candidate *const *results)
{
    guint rank = 0;
    for (size_t i = 1; i < OPTIONS; i++) {
        rank += results[i]->size < results[0]->size;
        for (size_t j = 0; j < i; j++)
            if (!answers_are_apart(results[i]->answer, results[j]->answer))
                return OPTIONS;
    }
    return rank;
}

/* Choose wrong results to go with the right one, which is first, so that it gets the rank that it
 * has had least. Returns that rank, or OPTIONS if there are too few that differ. */
static guint choose_results(const struct drawer *drawer, const GPtrArray *results,
                            const struct candidate **chosen)
{
    G_STATIC_ASSERT(OPTIONS == 4);
    void **all = results->pdata;
    guint best = OPTIONS;
    for (guint a = 1; a < results->len; a++)
        for (guint b = a + 1; b < results->len; b++)
            for (guint c = b + 1; c < results->len; c++) {
                const struct candidate *tried[OPTIONS] = {all[0], all[a], all[b], all[c]};
                guint rank = rank_of_first(tried);
                if (rank < OPTIONS &&
                    (best == OPTIONS || drawer->ranks[rank] < drawer->ranks[best])) {
                    best = rank;
                    memcpy(chosen, tried, sizeof tried);
                }
            }
    return best;
}

/* The listings, with the subject first and the mistakes in a random order. */
static GPtrArray *shuffled_listings(const struct drawer *drawer)
{
    GPtrArray *listings = g_ptr_array_new();
    g_ptr_array_add(listings, drawer->subject);
    FOR_EACH (struct listing, listing, drawer->listings->all)
        if (listing != drawer->subject)
            g_ptr_array_add(listings, listing);
    chance_shuffle(&drawer->generator->rng, listings, drawer->subject->mistake ? 2 : 1);
    return listings;
}

static bool is_repeat(const struct drawer *drawer, const struct answer *stem,
                      const struct answer *answer)
{
    return !drawer->scarce && drawer->counts[DRAW_REPEATED] < PATIENCE_WITH_REPEATS &&
           (g_hash_table_contains(drawer->stems, stem->html->str) ||
            g_strcmp0(drawer->last_answer, answer->html->str) == 0);
}

/* Whether over a third of the versions have had the right option at this rank. */
static bool is_worn_rank(const struct drawer *drawer, guint rank)
{
    guint others = 0;
    for (size_t other = 0; other < OPTIONS; other++)
        others += other == rank ? 0 : drawer->ranks[other];
    return 2 * drawer->ranks[rank] > others && !drawer->scarce &&
           drawer->counts[DRAW_WORN_RANK] < PATIENCE_WITH_RANKS;
}

/* The options of "work out the result" and "say what this code gives". */
static enum verdict offer_results(struct drawer *drawer, const struct test *test,
                                  const struct answer *stem, struct item *item)
{
    g_autoptr(GPtrArray) listings = shuffled_listings(drawer);
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func(candidate_free);
    FOR_EACH (struct listing, listing, listings) {
        g_autoptr(Answer) answer = run_listing(drawer, listing, test, &test->call);
        if (!answer)
            return DRAW_FAILED;
        if (!answer->printable && listing == drawer->subject)
            return DRAW_UNPRINTABLE;
        if (!answer->printable)
            continue;
        /* Equal sizes are put in a random order. */
        struct candidate result = {
            listing, answer, answer_size(answer) + 1e-6 * nt_rng_uniform(&drawer->generator->rng)};
        g_ptr_array_add(results, g_memdup2(&result, sizeof result));
        answer = NULL;
    }
    const struct candidate *chosen[OPTIONS];
    guint rank = choose_results(drawer, results, chosen);
    if (rank == OPTIONS)
        return DRAW_ALIKE;
    const struct answer *right = chosen[0]->answer;
    if (is_worn_rank(drawer, rank))
        return DRAW_WORN_RANK;
    if (is_repeat(drawer, stem, right))
        return DRAW_REPEATED;
    enum verdict verdict = check_boundaries(drawer, drawer->subject, test, stem, right);
    if (verdict != DRAW_USABLE)
        return verdict;
    for (size_t i = 0; i < OPTIONS; i++)
        add_result_choice(drawer, item, chosen[i]);
    drawer->ranks[rank]++;
    record_set(&drawer->last_answer, right->html->str);
    return DRAW_USABLE;
}

static void add_change(struct item *item, size_t line, const struct listing *source,
                       const struct mistake *mistake)
{
    g_autofree char *code = g_strstrip(text_safe(source->lines[line]));
    g_autoptr(GString) text = g_string_new(NULL);
    html_add(text, "Line %zu should be <code>%s</code>", line + 1, code);
    add_choice(item, text->str, !source->mistake,
               source->mistake ? "This change brings in a known mistake:"
                               : "The faulty line is a known mistake:",
               mistake);
}

/* The options of "find the faulty line". Any line could be rewritten to make up for another, so
 * each option also says what its line should be. It can then be run, and only the right one may
 * work. */
static enum verdict offer_changes(struct drawer *drawer, const struct test *test,
                                  const struct answer *stem, struct item *item, GString *symptom)
{
    struct listing *faulty = drawer->subject, *solution = drawer->listings->all->pdata[0];
    g_autoptr(Answer) wrong = run_listing(drawer, faulty, test, &test->call);
    g_autoptr(Answer) right = wrong ? run_listing(drawer, solution, test, &test->call) : NULL;
    if (!right)
        return DRAW_FAILED;
    if (!wrong->printable || !right->printable)
        return DRAW_UNPRINTABLE;
    if (!answers_are_apart(wrong, right))
        return DRAW_ALIKE;
    if (is_repeat(drawer, stem, right))
        return DRAW_REPEATED;

    add_change(item, faulty->changed, solution, faulty->mistake);
    g_autoptr(GPtrArray) listings = shuffled_listings(drawer);
    for (guint i = 2; i < listings->len && item->choices->len < OPTIONS; i++) {
        const struct listing *other = listings->pdata[i];
        struct listing *changed = listing_with_line(drawer->listings, faulty, other);
        g_autoptr(Answer) answer = run_listing(drawer, changed, test, &test->call);
        if (!answer)
            return DRAW_FAILED;
        if (!answer->printable || !answers_are_apart(answer, right))
            continue;
        /* Nor may a change come right by settling a tie the other way. */
        enum verdict verdict = check_boundaries(drawer, changed, test, stem, answer);
        if (verdict != DRAW_USABLE)
            return verdict;
        add_change(item, other->changed, other, other->mistake);
    }
    if (item->choices->len < OPTIONS)
        return DRAW_ALIKE;
    g_string_append_printf(symptom,
                           "<p class=\"got\">As it is: %s</p>\n"
                           "<p class=\"expected\">As it should be: %s</p>\n"
                           "<p>These results need no checking. One line is faulty. Which change "
                           "mends the function?</p>\n",
                           wrong->html->str, right->html->str);
    enum verdict verdict = check_boundaries(drawer, solution, test, stem, right);
    return verdict == DRAW_USABLE ? check_boundaries(drawer, faulty, test, stem, wrong) : verdict;
}

/* The wording depends only on the lengths of the inputs, which seldom change. */
static bool update_wording(struct drawer *drawer, const struct test *test)
{
    g_autofree char *shape =
        g_base64_encode((const guchar *)test->call.counts, sizeof test->call.counts);
    if (g_strcmp0(shape, drawer->shape) == 0)
        return true;
    record_set(&drawer->shape, shape);
    wording_clear(&drawer->wording);
    return wording_make(drawer->question, test, &drawer->wording, drawer->error);
}

static bool write_stem(const struct drawer *drawer, const struct test *test, struct answer *stem)
{
    const struct question *question = drawer->question;
    struct values values = {question, test, NULL};
    if (!answer_fill(stem, drawer->wording.opening, values, drawer->error))
        return false;
    if (question->kind != QUESTION_RESULT)
        html_add_listing(stem->html, drawer->subject, question->kind == QUESTION_FAULT);
    if (!answer_fill(stem, drawer->wording.inputs, values, drawer->error) ||
        !answer_fill(stem, drawer->wording.closing, values, drawer->error))
        return false;
    FOR_EACH (const struct input, input, question->recipe->args)
        if (input_varies(question, input) &&
            !stem->inputs[function_arg(question->function, input->name)])
            return fail_with(drawer->error, "%s varies, but is in neither the text nor the table",
                             input->name);
    return true;
}

static enum verdict try_draw(struct drawer *drawer, struct item *item)
{
    g_autorecord struct test *test =
        inputs_draw(drawer->generator, drawer->question, drawer->error);
    g_autoptr(Answer) stem = answer_new();
    if (!test || !update_wording(drawer, test) || !write_stem(drawer, test, stem))
        return DRAW_FAILED;
    g_ptr_array_set_size(item->choices, 0);
    g_autoptr(GString) symptom = g_string_new(NULL);
    enum verdict verdict = drawer->question->kind == QUESTION_FAULT
                               ? offer_changes(drawer, test, stem, item, symptom)
                               : offer_results(drawer, test, stem, item);
    if (verdict == DRAW_USABLE) {
        record_printf(&item->stem, "%s%s", stem->html->str, symptom->str);
        g_hash_table_add(drawer->stems, g_strdup(stem->html->str));
        chance_shuffle(&drawer->generator->rng, item->choices, 0);
    }
    return verdict;
}

/* Code is any of the listings, and a fault any of the mistakes, but never the version before's. */
static void choose_subject(struct drawer *drawer)
{
    const GPtrArray *all = drawer->listings->all;
    enum question_kind kind = drawer->question->kind;
    const struct listing *before = drawer->subject;
    size_t first = kind == QUESTION_FAULT;
    if (kind == QUESTION_RESULT)
        drawer->subject = all->pdata[0];
    while (kind != QUESTION_RESULT && drawer->subject == before)
        drawer->subject =
            all->pdata[first + random_below(&drawer->generator->rng, all->len - first)];
}

static bool draw_item(struct drawer *drawer, struct bank *bank)
{
    struct item *item = record_new(&item_schema);
    g_ptr_array_add(bank->items, item);
    choose_subject(drawer);
    int *counts = memset(drawer->counts, 0, sizeof drawer->counts);
    enum verdict commonest = DRAW_ALIKE;
    for (int draws = 0; draws < MAX_DRAWS; draws++) {
        drawer->scarce = draws > MAX_DRAWS / 3;
        enum verdict verdict = try_draw(drawer, item);
        bank->draws++;
        if (verdict == DRAW_USABLE || verdict == DRAW_FAILED)
            return verdict == DRAW_USABLE;
        if (++counts[verdict] > counts[commonest] && verdict_reasons[verdict])
            commonest = verdict;
    }
    const struct mistake *mistake = drawer->subject->mistake;
    return fail_with(drawer->error, "none of %d draws can be asked%s%s. In most, %s", MAX_DRAWS,
                     mistake ? " about " : "", mistake ? mistake->id : "",
                     verdict_reasons[commonest]);
}

struct bank *bank_draw(struct generator *generator, const struct lesson *lesson,
                       const struct question *question, const char *seed, guint versions,
                       GError **error)
{
    g_autorecord struct bank *bank = record_new(&bank_schema);
    record_printf(&bank->name, "%s/%s", lesson->id, question->id);
    record_set(&bank->title, lesson->title);
    bank->shows_code = question->kind != QUESTION_RESULT;
    g_autoptr(Listings) listings = listings_new(generator->solver, lesson, question, error);
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct drawer drawer = {generator, question, listings, .stems = stems, .error = error};
    bool fine = listings != NULL;
    for (guint version = 0; fine && version < versions; version++) {
        chance_seed(&generator->rng, seed, bank->name, version);
        fine = draw_item(&drawer, bank);
    }
    wording_clear(&drawer.wording);
    g_free(drawer.shape);
    g_free(drawer.last_answer);
    if (!fine)
        question_blame(lesson, question, error);
    return fine ? g_steal_pointer(&bank) : NULL;
}
