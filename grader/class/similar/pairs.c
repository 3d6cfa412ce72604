/* There are four ways onto the list. Two students may make the same choices in function after
 * function, though no one choice is rare: that is their agreement. Or they may share long passages
 * that hardly anyone else has. Or they may be twins, whose code is the same throughout: then less
 * will do, such as a remark that nobody else makes. Or they may share a short passage in a class
 * that is so plain that hardly anything rare turns up by chance. Each has a bar, which rises with
 * how alike this class's students are anyway, since a tutor, a chatbot or a common background makes
 * innocent work alike. */
#include "class/similar/pairs.h"

#include <math.h>

/* All in bits. The bar for agreement is log2 of the number of pairs, plus the margin. Each
 * further lesson raises it, since it is one more place for two students' habits to meet. Twins in
 * several lessons are spared both: habits alone seldom leave no difference at all. */
#define AGREEMENT_MARGIN 4.0
#define AGREEMENT_LEAST 18.0
#define AGREEMENT_PER_LESSON 1.0
#define PASSAGES_IGNORED 10.0 /* in each lesson */
/* Beyond that, in all lessons together. A small class cannot show that an idiom is common, so there
 * the second part is large: it is divided by the root of the class's size. */
#define PASSAGES_LEAST 22.0
#define PASSAGES_UNKNOWN 60.0
#define REMARKS_LEAST 20.0 /* about a sentence; PASSAGES_UNKNOWN is added here too */
#define TWINS_LEAST 55.0   /* of passages, in two or more lessons together */

#define MARK_LEAST 2.0 /* of confined passages */
#define MARK_EVIDENCE_LEAST 5.0

enum {
    COUNTED_BITS = 128 /* anything longer is counted as this long */
};

struct candidate {
    guint one, other;
    double agreement;          /* -INFINITY if only one lesson was compared */
    double passages[MEASURES]; /* in the lesson that has most */
    bool twins;                /* with something rare in common */
    bool marked;               /* by confined passages */
};

/* How alike a student is to others. */
struct pair_standing {
    double agreement, passages[MEASURES]; /* the most with anyone */
    double loose_remarks;                 /* likewise */
    double passages_apart;                /* the most with anyone who is not their twin */
    double scattered[MEDIA];              /* the most with anyone */
    double crowd; /* the agreement with more people than a ring would have */
    bool agrees;  /* with someone, by enough to be listed */
};

struct search {
    struct trait_index *index;
    guint size; /* of the class, without those who have no work */
    struct pair_standing *standings;
    GArray *candidates;
    double usual_agreement, usual_passages[MEASURES], usual_remarks, usual_apart;
    /* How many students have at least so many bits in solitary passages, and in scattered ones. */
    guint solitary[MEDIA][COUNTED_BITS + 1], scattered[MEDIA][COUNTED_BITS + 1];
};

guint *links_new(guint count)
{
    guint *links = g_new(guint, count + 1);
    for (guint i = 0; i < count; i++)
        links[i] = i;
    return links;
}

guint links_root(guint *links, guint member)
{
    while (links[member] != member)
        member = links[member] = links[links[member]];
    return member;
}

void links_join(guint *links, guint one, guint other)
{
    one = links_root(links, one);
    other = links_root(links, other);
    links[MAX(one, other)] = MIN(one, other);
}

static int descending(double one, double other)
{
    return (one < other) - (one > other);
}

static int compare_values(const void *one, const void *other)
{
    return descending(*(const double *)one, *(const double *)other);
}

/* The largest of some doubles once `skipped` have been set aside, and at least 0. */
static double largest_after(GArray *values, guint skipped)
{
    g_array_sort(values, compare_values);
    return skipped < values->len ? fmax(0, g_array_index(values, double, skipped)) : 0;
}

static void raise_to(double most[MEASURES], const double passages[MEASURES])
{
    for (guint m = 0; m < MEASURES; m++)
        most[m] = fmax(most[m], passages[m]);
}

static void raise_standing(struct pair_standing *standing, const struct likeness *likeness)
{
    raise_to(standing->passages, likeness->with_common);
    standing->loose_remarks = fmax(standing->loose_remarks, likeness->loose_remarks);
}

static double add_candidate(struct search *search, guint one, guint other, guint first, guint count)
{
    struct candidate candidate = {.one = one, .other = other};
    struct pair_standing *mine = &search->standings[one], *theirs = &search->standings[other];
    bool whole = count == index_lessons(search->index);
    bool same_code = index_twin_lessons(search->index, one, other) > 0;
    double shared = 0, confined = 0, scattered[MEDIA] = {0};
    for (guint lesson = first; lesson < first + count; lesson++) {
        struct likeness likeness = index_compare(search->index, one, other, lesson);
        candidate.agreement += likeness.agreement;
        raise_to(candidate.passages, likeness.passages);
        shared = fmax(shared, likeness.with_common[FOR_CLOSE]);
        raise_standing(mine, &likeness);
        raise_standing(theirs, &likeness);
        for (guint m = 0; m < MEDIA; m++) {
            confined += likeness.confined[m];
            scattered[m] += likeness.scattered[m];
            mine->scattered[m] = fmax(mine->scattered[m], scattered[m]);
            theirs->scattered[m] = fmax(theirs->scattered[m], scattered[m]);
        }
    }
    candidate.marked = confined > MARK_LEAST;
    candidate.twins = whole && same_code && shared > PASSAGES_IGNORED;
    if (whole && !same_code) {
        mine->passages_apart = fmax(mine->passages_apart, shared);
        theirs->passages_apart = fmax(theirs->passages_apart, shared);
    }
    if (!whole)
        candidate.agreement = -INFINITY;
    mine->agreement = fmax(mine->agreement, candidate.agreement);
    theirs->agreement = fmax(theirs->agreement, candidate.agreement);
    if (candidate.agreement >= AGREEMENT_LEAST || candidate.twins || candidate.marked ||
        fmax(candidate.passages[FOR_CLOSE], candidate.passages[FOR_RING]) > PASSAGES_IGNORED)
        g_array_append_val(search->candidates, candidate);
    return candidate.agreement;
}

/* Compare a student with their neighbours in the whole assignment, and with those in each lesson,
 * who would otherwise be lost among the small likenesses of many lessons. */
static void add_candidates(struct search *search, guint student)
{
    guint lessons = index_lessons(search->index);
    g_autoptr(GArray) overall = index_neighbours(search->index, student, 0, lessons);
    g_autoptr(GArray) agreements = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < overall->len; i++) {
        guint other = g_array_index(overall, struct neighbour, i).student;
        double agreement = add_candidate(search, student, other, 0, lessons);
        g_array_append_val(agreements, agreement);
    }
    search->standings[student].crowd =
        largest_after(agreements, CLAMP(search->size / 3, 2, RING_MOST) - 1);
    for (guint lesson = 0; lessons > 1 && lesson < lessons; lesson++) {
        g_autoptr(GArray) near = index_neighbours(search->index, student, lesson, 1);
        for (guint i = 0; i < near->len; i++) {
            const struct neighbour *neighbour = &g_array_index(near, struct neighbour, i);
            if (i < 2 || neighbour->weight > PASSAGES_IGNORED)
                add_candidate(search, student, neighbour->student, lesson, 1);
        }
    }
}

/* How much of two students' agreement their class's habits can explain. */
static double habits_allowance(const struct search *search, guint one, guint other)
{
    double crowd = fmax(search->standings[one].crowd, search->standings[other].crowd);
    /* By chance alone, a student's closest match agrees by nearly log2(size). */
    return 3 * fmax(0, fmax(search->usual_agreement, crowd) - fmax(0, log2(search->size) - 3));
}

static double agreement_bar(const struct search *search, guint one, guint other)
{
    double size = search->size;
    double pairs = log2(size * (size - 1) / 2), habits = habits_allowance(search, one, other);
    if (index_twin_lessons(search->index, one, other) > 1)
        return fmax(AGREEMENT_LEAST, pairs) + habits;
    return fmax(AGREEMENT_LEAST, pairs + AGREEMENT_MARGIN) + habits +
           AGREEMENT_PER_LESSON * (index_lessons(search->index) - 1);
}

/* Take as usual what a third of the class reaches in agreement, a fifth of the rest in passages
 * that few share, and a sixteenth in those of a ring. In a small class, leave room for some who
 * copy. */
static void find_usual(struct search *search)
{
    guint students = index_students(search->index);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < students; i++)
        g_array_append_val(values, search->standings[i].agreement);
    search->usual_agreement = largest_after(values, MAX(search->size / 3, 2));

    for (guint i = 0; i < search->candidates->len; i++) {
        const struct candidate *pair = &g_array_index(search->candidates, struct candidate, i);
        if (pair->agreement >= agreement_bar(search, pair->one, pair->other))
            search->standings[pair->one].agrees = search->standings[pair->other].agrees = true;
    }
    for (guint m = 0; m < MEASURES; m++) {
        g_array_set_size(values, 0);
        for (guint i = 0; i < students; i++)
            if (index_has_work(search->index, i) && !search->standings[i].agrees)
                g_array_append_val(values, search->standings[i].passages[m]);
        guint rest = values->len;
        guint unusual = m != FOR_RING ? MAX(rest / 5, CLAMP(rest / 4, 2, 6))
                                      : MAX(rest / 16, MIN(rest / 5, RING_MOST));
        search->usual_passages[m] = largest_after(values, unusual);
    }
}

/* Twins are held against the most that students with different code share, but for one pair in 200
 * students, who may have copied a part. */
static void find_usual_apart(struct search *search)
{
    g_autoptr(GArray) remarks = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) passages = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < index_students(search->index); i++) {
        g_array_append_val(remarks, search->standings[i].loose_remarks);
        g_array_append_val(passages, search->standings[i].passages_apart);
    }
    search->usual_remarks = largest_after(remarks, search->size / 200 * 2);
    search->usual_apart = largest_after(passages, search->size / 200 * 2);
}

static void count_up_to(guint counts[COUNTED_BITS + 1], double bits)
{
    for (guint i = 0; i <= COUNTED_BITS && i <= bits; i++)
        counts[i]++;
}

static guint count_from(const guint counts[COUNTED_BITS + 1], double bits)
{
    return counts[(guint)fmin(ceil(bits), COUNTED_BITS)];
}

static void count_rare_passages(struct search *search)
{
    for (guint i = 0; i < index_students(search->index); i++)
        for (guint m = 0; m < MEDIA; m++) {
            count_up_to(search->solitary[m], index_solitary_bits(search->index, i, m));
            count_up_to(search->scattered[m], search->standings[i].scattered[m]);
        }
}

/* The strength of a pair's confined passages. Each student who has nearly as long a passage
 * scattered shows that such things are shared by chance. One who has it alone does so only as far
 * as the pair's agreement in everything else could be chance too. */
static double mark_strength(const struct search *search, const double confined[MEDIA],
                            double agreement)
{
    double size = log2(search->size);
    double evidence = -INFINITY;
    agreement = fmin(agreement, size);
    for (guint m = 0; m < MEDIA; m++) {
        double bits = confined[m] - 2 * search->usual_passages[FOR_CLOSE];
        double rivals = count_from(search->scattered[m], 0.7 * confined[m]) +
                        count_from(search->solitary[m], confined[m] / 2) / exp2(fmax(agreement, 0));
        /* A class cannot show that anything is rarer than one in its size. */
        if (bits > MARK_LEAST)
            evidence = fmax(evidence, fmin(bits / 2, size - 1) - log2(1 + rivals));
    }
    evidence += agreement - log2(index_lessons(search->index)) / 2;
    return 0.5 + 0.5 * evidence / MARK_EVIDENCE_LEAST;
}

/* If even a few in this class make one remark on different code, a remark must be much longer than
 * theirs to count. So it must where many have whole answers in common. */
static double remarks_bar(const struct search *search)
{
    return fmax(REMARKS_LEAST + PASSAGES_UNKNOWN / sqrt(search->size),
                fmax(2 * search->usual_remarks, 5 * search->usual_passages[FOR_CLOSE]));
}

/* One lesson's passages, as a multiple of the bar. */
static double passages_strength(const struct search *search, const double passages[MEASURES])
{
    double strength = 0;
    for (guint m = 0; m < MEASURES; m++) {
        double usual = search->usual_passages[m];
        double bar = PASSAGES_LEAST + PASSAGES_UNKNOWN / sqrt(search->size) + usual;
        strength = fmax(strength, (passages[m] - PASSAGES_IGNORED - 2 * usual) / bar);
    }
    return strength;
}

static int compare_matches(const void *one, const void *other)
{
    return descending(((const struct lesson_match *)one)->strength,
                      ((const struct lesson_match *)other)->strength);
}

static struct pair judge(const struct search *search, guint one, guint other)
{
    struct pair pair = {.one = MIN(one, other),
                        .other = MAX(one, other),
                        .twins = index_twin_lessons(search->index, one, other) > 0,
                        .matches = g_array_new(FALSE, FALSE, sizeof(struct lesson_match))};
    double bar = agreement_bar(search, one, other);
    double by_agreement = 0, by_passages = 0, by_remarks = 0, shared = 0;
    double confined[MEDIA] = {0}, ordinary = 0;
    guint lessons_shared = 0;
    for (guint lesson = 0; lesson < index_lessons(search->index); lesson++) {
        struct likeness likeness = index_compare(search->index, one, other, lesson);
        double agreement = likeness.agreement / bar;
        double passages = passages_strength(search, likeness.passages);
        double remarks = likeness.remarks / remarks_bar(search);
        by_agreement += agreement;
        by_passages += passages;
        by_remarks += remarks;
        shared += likeness.passages[FOR_CLOSE];
        for (guint m = 0; m < MEDIA; m++)
            confined[m] += likeness.confined[m];
        ordinary += likeness.ordinary_agreement;
        lessons_shared += likeness.holders > 0;
        struct lesson_match match = {lesson, likeness, fmax(fmax(agreement, passages), remarks)};
        match.strength =
            fmax(match.strength,
                 (likeness.confined[IN_CODE] + likeness.confined[IN_COMMENTS]) / PASSAGES_LEAST);
        if (match.strength > 0 && likeness.holders > 0)
            g_array_append_val(pair.matches, match);
    }
    g_array_sort(pair.matches, compare_matches);
    /* Among many students, some two agree in much and yet not in all. */
    if (!pair.twins && confined[IN_CODE] + confined[IN_COMMENTS] < PASSAGES_IGNORED)
        by_agreement *= 0.8;
    /* The two rest partly on the same lines, so the lesser counts by half. */
    pair.strength = fmax(by_agreement, by_passages) + fmax(0, fmin(by_agreement, by_passages)) / 2;
    if (pair.twins)
        pair.strength = fmax(pair.strength, by_remarks);
    /* To be twins in one lesson alone is too often chance. */
    if (pair.twins && lessons_shared > 1)
        pair.strength = fmax(pair.strength, shared / fmax(TWINS_LEAST, 2.5 * search->usual_apart));
    ordinary = fmin(ordinary, fmax(0, ordinary - habits_allowance(search, one, other)));
    pair.strength = fmax(pair.strength, mark_strength(search, confined, ordinary));
    return pair;
}

static void clear_pair(void *pair)
{
    g_array_unref(((struct pair *)pair)->matches);
}

static int compare_pairs(const void *one, const void *other)
{
    return descending(((const struct pair *)one)->strength, ((const struct pair *)other)->strength);
}

static void number_rings(GArray *pairs, guint students)
{
    g_autofree guint *links = links_new(students);
    g_autofree guint *rings = g_new0(guint, students + 1);
    for (guint i = 0; i < pairs->len; i++) {
        const struct pair *pair = &g_array_index(pairs, struct pair, i);
        links_join(links, pair->one, pair->other);
    }
    for (guint i = 0, count = 0; i < pairs->len; i++) {
        struct pair *pair = &g_array_index(pairs, struct pair, i);
        guint *ring = &rings[links_root(links, pair->one)];
        *ring = *ring ? *ring : ++count;
        pair->ring = *ring;
    }
}

GArray *pairs_find(struct trait_index *index)
{
    guint students = index_students(index);
    g_autofree struct pair_standing *standings = g_new0(struct pair_standing, students + 1);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    struct search search = {.index = index, .standings = standings, .candidates = candidates};
    for (guint i = 0; i < students; i++)
        search.size += index_has_work(index, i);
    for (guint i = 0; i < students; i++)
        add_candidates(&search, i);
    find_usual(&search);
    find_usual_apart(&search);
    count_rare_passages(&search);

    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(struct pair));
    g_array_set_clear_func(pairs, clear_pair);
    g_autoptr(GHashTable) judged = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        guint one = candidate->one, other = candidate->other;
        size_t both = (size_t)MIN(one, other) * students + MAX(one, other);
        if ((candidate->agreement < agreement_bar(&search, one, other) && !candidate->twins &&
             !candidate->marked && passages_strength(&search, candidate->passages) == 0) ||
            !g_hash_table_add(judged, GSIZE_TO_POINTER(both)))
            continue;
        struct pair pair = judge(&search, one, other);
        if (pair.strength >= 1)
            g_array_append_val(pairs, pair);
        else
            clear_pair(&pair);
    }
    g_array_sort(pairs, compare_pairs);
    number_rings(pairs, students);
    return pairs;
}
