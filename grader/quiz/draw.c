#include "quiz/draw.h"

#include "core/base/text.h"
#include "quiz/answer.h"
#include "quiz/balance.h"
#include "quiz/chance.h"
#include "quiz/changes.h"
#include "quiz/inputs.h"
#include "quiz/listing.h"
#include "quiz/wording.h"

#include <math.h>

enum {
    MAX_DRAWS = 3000,           /* for one version */
    FIXED_DRAWS = 3,            /* if no input varies, so that all are alike */
    PATIENCE_WITH_REPEATS = 20, /* usable draws that may be passed over as like earlier versions */
    PATIENCE_WITH_GUESSES = 20, /* and those that are compared, if each helps the blind rules */
    FAULTS_COMPARED = 4         /* more would leave some of the faults unasked */
};

/* An input must be this far from any boundary: four times what rounding to two decimals moves it.
 */
#define NUDGE 0.02

/* What came of one draw of inputs. */
enum verdict {
    DRAW_USABLE,
    DRAW_FAILED, /* with an error */
    DRAW_REPEATED,
    DRAW_NO_BETTER, /* against the blind rules than an earlier draw */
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
    GHashTable *stems;    /* of the versions so far */
    GHashTable *subjects; /* and their listings */
    char *last_answer;
    GHashTable *wins; /* how many of them each result has been the answer to */
    struct balance balance;
    GHashTable *changes; /* for each faulty listing so far, its struct changes */
    /* The version that is being drawn. */
    struct listing *subject; /* the code whose result it is about */
    int counts[VERDICTS];    /* of its draws so far */
    bool scarce;             /* usable draws are so few that the next one will do */
    double excess_to_beat;   /* that of its best draw so far */
    GError **error;
};

/* One draw of a version. */
typedef struct draft {
    struct item *item;
    struct offer offer;
    char *stem;   /* without a fault's results */
    char *answer; /* NULL for a fault */
} Draft;

static void draft_clear(struct draft *draft)
{
    record_free(draft->item);
    g_free(draft->stem);
    g_free(draft->answer);
    *draft = (struct draft){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

/* A listing, and what it gives. */
struct candidate {
    const struct listing *listing;
    struct answer *answer;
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

static bool results_are_apart(guint a, guint b, const void *data)
{
    const GPtrArray *results = data;
    const struct candidate *first = results->pdata[a], *second = results->pdata[b];
    return answers_are_apart(first->answer, second->answer);
}

static guint wins_of(const struct drawer *drawer, const char *answer)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(drawer->wins, answer));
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

/* The options of "work out the result" and "say what this code gives". */
static enum verdict offer_results(struct drawer *drawer, const struct test *test,
                                  const struct answer *stem, struct draft *draft)
{
    g_autoptr(Looks) looks = looks_new(stem->html->str);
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
        looks_add_result(looks, answer->html->str, wins_of(drawer, answer->html->str));
        struct candidate result = {listing, g_steal_pointer(&answer)};
        g_ptr_array_add(results, g_memdup2(&result, sizeof result));
    }
    if (!balance_choose(&drawer->balance, looks, results_are_apart, results, &draft->offer))
        return DRAW_ALIKE;
    const struct answer *right = ((const struct candidate *)results->pdata[0])->answer;
    if (draft->offer.excess >= drawer->excess_to_beat)
        return DRAW_NO_BETTER;
    if (is_repeat(drawer, stem, right))
        return DRAW_REPEATED;
    for (size_t i = 0; i < OPTIONS; i++)
        add_result_choice(drawer, draft->item, results->pdata[draft->offer.options[i]]);
    draft->answer = g_strdup(right->html->str);
    return check_boundaries(drawer, drawer->subject, test, stem, right);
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

/* The changes that could be offered with a faulty listing. */
static struct changes *changes_of(const struct drawer *drawer, const struct listing *faulty)
{
    struct changes *changes = g_hash_table_lookup(drawer->changes, faulty);
    if (!changes) {
        changes = changes_new(drawer->listings, faulty);
        g_hash_table_insert(drawer->changes, (void *)faulty, changes);
    }
    return changes;
}

/* Whether the faulty listing is plainly still wrong with the changed line of another. */
static enum verdict check_change(const struct drawer *drawer, const struct test *test,
                                 const struct answer *stem, const struct answer *right,
                                 const struct listing *other)
{
    struct listing *changed = listing_with_line(drawer->listings, drawer->subject, other);
    g_autoptr(Answer) answer = run_listing(drawer, changed, test, &test->call);
    if (!answer)
        return DRAW_FAILED;
    if (!answer->printable || !answers_are_apart(answer, right))
        return DRAW_ALIKE;
    /* Nor may a change come right by settling a tie the other way. */
    return check_boundaries(drawer, changed, test, stem, answer);
}

/* The best offer whose wrong changes are all wrong on these inputs. Each has to be compiled, so
 * only those that are chosen are run. */
static enum verdict choose_changes(const struct drawer *drawer, const struct test *test,
                                   const struct answer *stem, const struct answer *right,
                                   struct offer *offer)
{
    const struct changes *changes = changes_of(drawer, drawer->subject);
    guint32 barred = 0, passed = 1;
    while (changes_choose(changes, &drawer->balance, barred, offer)) {
        enum verdict verdict = DRAW_USABLE;
        for (size_t i = 1; i < OPTIONS && verdict == DRAW_USABLE; i++) {
            guint option = offer->options[i];
            if (!(passed >> option & 1))
                verdict = check_change(drawer, test, stem, right, changes->sources->pdata[option]);
            *(verdict == DRAW_USABLE ? &passed : &barred) |= 1U << option;
        }
        if (verdict == DRAW_USABLE || verdict == DRAW_FAILED)
            return verdict;
    }
    return DRAW_ALIKE;
}

/* The options of "find the faulty line". Any line could be rewritten to make up for another, so
 * each option also says what its line should be. It can then be run, and only the right one may
 * work. */
static enum verdict offer_changes(struct drawer *drawer, const struct test *test,
                                  const struct answer *stem, struct draft *draft, GString *symptom)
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

    enum verdict verdict = check_boundaries(drawer, solution, test, stem, right);
    if (verdict == DRAW_USABLE)
        verdict = check_boundaries(drawer, faulty, test, stem, wrong);
    if (verdict == DRAW_USABLE)
        verdict = choose_changes(drawer, test, stem, right, &draft->offer);
    if (verdict != DRAW_USABLE)
        return verdict;

    add_change(draft->item, faulty->changed, solution, faulty->mistake);
    for (size_t i = 1; i < OPTIONS; i++) {
        const struct listing *other =
            changes_of(drawer, faulty)->sources->pdata[draft->offer.options[i]];
        add_change(draft->item, other->changed, other, other->mistake);
    }
    g_string_append_printf(symptom,
                           "<p class=\"got\">As written: %s</p>\n"
                           "<p class=\"expected\">Once mended: %s</p>\n"
                           "<p>Take these two results as given. One line is faulty. Which change "
                           "mends the function?</p>\n",
                           wrong->html->str, right->html->str);
    return DRAW_USABLE;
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

static enum verdict try_draw(struct drawer *drawer, struct draft *draft)
{
    g_autorecord struct test *test =
        inputs_draw(drawer->generator, drawer->question, drawer->error);
    g_autoptr(Answer) stem = answer_new();
    if (!test || !update_wording(drawer, test) || !write_stem(drawer, test, stem))
        return DRAW_FAILED;
    draft->item = record_new(&item_schema);
    g_autoptr(GString) symptom = g_string_new(NULL);
    enum verdict verdict = drawer->question->kind == QUESTION_FAULT
                               ? offer_changes(drawer, test, stem, draft, symptom)
                               : offer_results(drawer, test, stem, draft);
    if (verdict == DRAW_USABLE) {
        record_printf(&draft->item->stem, "%s%s", stem->html->str, symptom->str);
        draft->stem = g_strdup(stem->html->str);
    }
    return verdict;
}

/* Of a few faults at random, the one whose options would do least for the blind rules. */
static struct listing *choose_fault(const struct drawer *drawer, const GPtrArray *shuffled)
{
    struct listing *best = shuffled->pdata[0];
    double least = INFINITY;
    for (guint i = 0; i < MIN(FAULTS_COMPARED, shuffled->len); i++) {
        struct offer offer;
        if (changes_choose(changes_of(drawer, shuffled->pdata[i]), &drawer->balance, 0, &offer) &&
            offer.excess < least) {
            least = offer.excess;
            best = shuffled->pdata[i];
        }
    }
    return best;
}

/* Code is any of the listings, and a fault any of the mistakes, but never the version before's.
 * Each has a turn before any has a second, so that a check finds one that cannot be asked about. */
static struct listing *choose_subject(const struct drawer *drawer)
{
    const GPtrArray *all = drawer->listings->all;
    enum question_kind kind = drawer->question->kind;
    if (kind == QUESTION_RESULT)
        return all->pdata[0];
    guint first = kind == QUESTION_FAULT;
    bool all_asked = g_hash_table_size(drawer->subjects) == all->len - first;
    g_autoptr(GPtrArray) fit = g_ptr_array_new();
    for (guint i = first; i < all->len; i++)
        if (all_asked ? all->pdata[i] != drawer->subject
                      : !g_hash_table_contains(drawer->subjects, all->pdata[i]))
            g_ptr_array_add(fit, all->pdata[i]);
    chance_shuffle(&drawer->generator->rng, fit, 0);
    return kind == QUESTION_FAULT ? choose_fault(drawer, fit) : fit->pdata[0];
}

static void add_version(struct drawer *drawer, struct draft *draft, struct bank *bank)
{
    balance_add(&drawer->balance, &draft->offer);
    g_hash_table_add(drawer->stems, g_steal_pointer(&draft->stem));
    g_hash_table_add(drawer->subjects, drawer->subject);
    record_set(&drawer->last_answer, draft->answer);
    if (draft->answer)
        g_hash_table_insert(drawer->wins, g_strdup(draft->answer),
                            GUINT_TO_POINTER(wins_of(drawer, draft->answer) + 1));
    chance_shuffle(&drawer->generator->rng, draft->item->choices, 0);
    g_ptr_array_add(bank->items, g_steal_pointer(&draft->item));
}

/* Other inputs give other results to choose from, but a fault has the same changes on all. */
static bool is_settled(const struct drawer *drawer, const struct draft *best)
{
    int compared = drawer->counts[DRAW_USABLE] + drawer->counts[DRAW_NO_BETTER];
    return best->item && (best->offer.excess <= 0 || drawer->question->kind == QUESTION_FAULT ||
                          compared >= PATIENCE_WITH_GUESSES || drawer->scarce);
}

static int most_draws(const struct question *question)
{
    FOR_EACH (const struct input, input, question->recipe->args)
        if (input_varies(question, input))
            return MAX_DRAWS;
    return FIXED_DRAWS;
}

static bool draw_item(struct drawer *drawer, struct bank *bank)
{
    drawer->subject = choose_subject(drawer);
    drawer->excess_to_beat = INFINITY;
    int *counts = memset(drawer->counts, 0, sizeof drawer->counts);
    enum verdict commonest = DRAW_ALIKE;
    g_auto(Draft) best = {0};
    int most = most_draws(drawer->question);
    for (int draws = 0; draws < most && !is_settled(drawer, &best); draws++) {
        drawer->scarce = draws > most / 3;
        g_auto(Draft) draft = {0};
        enum verdict verdict = try_draw(drawer, &draft);
        bank->draws += !best.item;
        if (verdict == DRAW_FAILED)
            return false;
        if (++counts[verdict] > counts[commonest] && verdict_reasons[verdict])
            commonest = verdict;
        if (verdict == DRAW_USABLE) {
            draft_clear(&best);
            best = draft;
            draft = (struct draft){0};
            drawer->excess_to_beat = best.offer.excess;
        }
    }
    if (best.item) {
        add_version(drawer, &best, bank);
        return true;
    }
    const struct mistake *mistake = drawer->subject->mistake;
    return fail_with(drawer->error, "none of %d draws can be asked%s%s. In most, %s", most,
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
    g_autoptr(GHashTable) subjects = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) wins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) changes = g_hash_table_new_full(NULL, NULL, NULL, changes_free);
    struct drawer drawer = {
        generator,    question,           listings,      .stems = stems, .subjects = subjects,
        .wins = wins, .changes = changes, .error = error};
    chance_seed(&generator->rng, seed, bank->name, G_MAXUINT); /* a stream that no version has */
    balance_start(&drawer.balance, &generator->rng);
    bool fine = listings != NULL;
    for (guint version = 0; fine && version < versions; version++) {
        chance_seed(&generator->rng, seed, bank->name, version);
        fine = draw_item(&drawer, bank);
    }
    enum measure measure = MEASURE_LENGTH;
    bank->guessed = balance_best_total(&drawer.balance, &measure) / versions;
    record_set(&bank->guessed_by, measure_names[measure]);
    wording_clear(&drawer.wording);
    g_free(drawer.shape);
    g_free(drawer.last_answer);
    if (!fine)
        question_blame(lesson, question, error);
    return fine ? g_steal_pointer(&bank) : NULL;
}
