#include "class/similar/index.h"

#include <math.h>

/* Copiers often delete or add comments, so everything is measured both with and without them. */
enum {
    WITH_COMMENTS,
    WITHOUT_COMMENTS,
    VIEWS
};

/* What is supposed of a copier: the chances that a lesson is copied, and that a part of a copied
 * lesson is left recognizable. */
#define LESSON_COPIED 0.7
#define PART_KEPT 0.95

/* The fewest and the most holders of a passage that each measure is for. */
static const guint32 fewest_holders[MEASURES] = {[FOR_FEW] = 2, [FOR_CLOSE] = 2, [FOR_RING] = 5};
static const guint32 most_holders[MEASURES] = {
    [FOR_FEW] = 4, [FOR_CLOSE] = 4, [FOR_RING] = RING_MOST};

/* A trait, wherever it is found. */
struct entry {
    guint32 holders;     /* counted in parties */
    guint32 last_holder; /* a student + 1, while adding */
    guint32 postings;    /* the position of its first holders among all the postings */
    guint32 in_focus;    /* its position + 1 among the holdings, if the student in focus has it */
    guint32 code;        /* that of its first holder's file */
    bool scattered;      /* whether another holder's file has other code */
    bool loose;          /* whether it is scattered, or on code that much of the class has */
};

/* A trait in one file. */
struct holding {
    guint32 entry, line;
    float bits;
    guint8 kind, part;
    bool opening;
};

/* Sums over traits. A trait weighs 1 / holders. */
struct amount {
    float bits, weight;
};

struct file {
    guint32 start, end; /* among the holdings */
    guint32 code;       /* a hash of all its code */
    struct amount parts[VIEWS][PARTS];
};

struct trait_index {
    guint students, lessons;
    guint *parties;      /* of each student; 0 for one without work, else the party + 1 */
    guint *handed_in;    /* for each lesson, how many did */
    struct file *files;  /* by student, then lesson */
    GHashTable *by_hash; /* positions + 1 among the entries, while adding */
    GArray *entries, *holdings;
    guint32 *postings; /* students */
    guint64 *all_keys; /* for each student, a hash of the keys of their files so far */
    guint64 last_key;  /* of the student being added */
    guint focus;       /* a student + 1 */
    double *weights;   /* for each student; all 0 between calls */
};

struct trait_index *index_new(guint students, guint lessons)
{
    struct trait_index *index = g_new(struct trait_index, 1);
    *index = (struct trait_index){.students = students,
                                  .lessons = lessons,
                                  .parties = g_new0(guint, students),
                                  .handed_in = g_new0(guint, lessons),
                                  .files = g_new0(struct file, (size_t)students * lessons),
                                  .by_hash = g_hash_table_new(NULL, NULL),
                                  .entries = g_array_new(FALSE, TRUE, sizeof(struct entry)),
                                  .holdings = g_array_new(FALSE, FALSE, sizeof(struct holding)),
                                  .all_keys = g_new0(guint64, students),
                                  .weights = g_new0(double, students)};
    return index;
}

void index_free(struct trait_index *index)
{
    g_free(index->parties);
    g_free(index->handed_in);
    g_free(index->files);
    g_clear_pointer(&index->by_hash, g_hash_table_unref);
    g_array_unref(index->entries);
    g_array_unref(index->holdings);
    g_free(index->postings);
    g_free(index->all_keys);
    g_free(index->weights);
    g_free(index);
}

guint index_students(const struct trait_index *index)
{
    return index->students;
}

guint index_lessons(const struct trait_index *index)
{
    return index->lessons;
}

bool index_has_work(const struct trait_index *index, guint student)
{
    return index->parties[student] != 0;
}

static struct file *file_of(const struct trait_index *index, guint student, guint lesson)
{
    return &index->files[(size_t)student * index->lessons + lesson];
}

static const struct holding *holding_at(const struct trait_index *index, guint32 position)
{
    return &g_array_index(index->holdings, struct holding, position);
}

static struct entry *entry_of(const struct trait_index *index, const struct holding *holding)
{
    return &g_array_index(index->entries, struct entry, holding->entry);
}

static guint views_of(const struct holding *holding)
{
    return holding->kind == TRAIT_KEY ? 0 : holding->kind == TRAIT_COMMENT ? 1 : VIEWS;
}

/* A student holds a trait once. To have it again, in any lesson, is a habit and no new choice. */
static void hold(struct trait_index *index, guint student, guint32 code, const struct trait *trait)
{
    void *hash = GSIZE_TO_POINTER(trait->hash);
    guint after = GPOINTER_TO_UINT(g_hash_table_lookup(index->by_hash, hash));
    if (after == 0) {
        after = g_array_set_size(index->entries, index->entries->len + 1)->len;
        g_hash_table_insert(index->by_hash, hash, GUINT_TO_POINTER(after));
    }
    struct holding holding = {after - 1,   trait->line, trait->bits,
                              trait->kind, trait->part, trait->opening};
    struct entry *entry = entry_of(index, &holding);
    if (entry->last_holder == student + 1)
        return;
    if (!entry->last_holder)
        entry->code = code;
    entry->scattered |= entry->code != code;
    entry->loose = entry->scattered;
    entry->holders +=
        !entry->last_holder || index->parties[entry->last_holder - 1] != index->parties[student];
    entry->last_holder = student + 1;
    g_array_append_val(index->holdings, holding);
}

void index_add(struct trait_index *index, guint student, guint party, guint lesson,
               const GArray *traits)
{
    if (!index_has_work(index, student))
        index->last_key = 0;
    index->parties[student] = party + 1;
    index->handed_in[lesson]++;
    struct file *file = file_of(index, student, lesson);
    file->start = index->holdings->len;
    guint64 key = g_array_index(traits, struct trait, traits->len - 1).hash;
    file->code = (guint32)key;
    for (guint i = 0; i < traits->len; i++)
        hold(index, student, file->code, &g_array_index(traits, struct trait, i));

    /* Two students may have nothing rare in common but the whole of several files. */
    index->all_keys[student] = hash_extend(index->all_keys[student], key);
    hold(index, student, 0, &(struct trait){.hash = index->all_keys[student], .kind = TRAIT_KEY});
    hold(index, student, 0, &(struct trait){.hash = index->last_key + key, .kind = TRAIT_KEY});
    index->last_key = key;
    file->end = index->holdings->len;
}

static guint32 postings_of(const struct entry *entry)
{
    return entry->holders < 2 ? 0 : MIN(entry->holders, RING_MOST + 1);
}

/* Post a student as a holder of a trait, unless its list is full or has someone of their party. */
static void post(struct trait_index *index, const struct entry *entry, guint8 *posted,
                 guint student)
{
    guint32 *list = index->postings + entry->postings;
    if (*posted == postings_of(entry))
        return;
    for (guint i = 0; i < *posted; i++)
        if (index->parties[list[i]] == index->parties[student])
            return;
    list[(*posted)++] = student;
}

/* Where much of the class has a student's code throughout, to have it is no sign of a ring. */
static void loosen_common_work(struct trait_index *index, guint student)
{
    void *key = GSIZE_TO_POINTER(index->all_keys[student]);
    guint after = GPOINTER_TO_UINT(g_hash_table_lookup(index->by_hash, key));
    if (after == 0 || g_array_index(index->entries, struct entry, after - 1).holders <=
                          MAX(index->students / 8, most_holders[FOR_FEW]))
        return;
    for (guint lesson = 0; lesson < index->lessons; lesson++) {
        const struct file *file = file_of(index, student, lesson);
        for (guint32 at = file->start; at < file->end; at++)
            entry_of(index, holding_at(index, at))->loose = true;
    }
}

void index_finish(struct trait_index *index)
{
    for (guint student = 0; student < index->students; student++)
        loosen_common_work(index, student);
    g_clear_pointer(&index->by_hash, g_hash_table_unref);
    guint32 total = 0;
    for (guint i = 0; i < index->entries->len; i++) {
        struct entry *entry = &g_array_index(index->entries, struct entry, i);
        entry->postings = total;
        total += postings_of(entry);
    }
    index->postings = g_new(guint32, total + 1);
    g_autofree guint8 *posted = g_new0(guint8, index->entries->len + 1);
    for (size_t f = 0; f < (size_t)index->students * index->lessons; f++) {
        struct file *file = &index->files[f];
        for (guint32 at = file->start; at < file->end; at++) {
            const struct holding *holding = holding_at(index, at);
            const struct entry *entry = entry_of(index, holding);
            post(index, entry, posted + holding->entry, (guint)(f / index->lessons));
            for (guint view = 0; view < views_of(holding); view++) {
                file->parts[view][holding->part].bits += holding->bits;
                file->parts[view][holding->part].weight += 1 / (float)entry->holders;
            }
        }
    }
}

/* An idiom turns up in files that differ elsewhere. If all who have a passage have the same file,
 * their number says that there is a ring more than that the passage is natural. */
static bool is_close_kept(const struct entry *entry, guint measure)
{
    return measure == FOR_CLOSE && !entry->loose;
}

/* What is left of a shared passage's worth when others have it too. */
static double rarity(const struct entry *entry, guint measure)
{
    if (is_close_kept(entry, measure))
        return sqrt(sqrt(2.0 / entry->holders));
    double crowding = entry->holders / (2.0 * RING_MOST);
    return measure == FOR_RING ? 1 / sqrt(entry->holders - 1)
                               : 2 / (entry->holders * (1 + crowding * crowding));
}

static guint medium_of(const struct holding *holding)
{
    return holding->kind == TRAIT_COMMENT ? IN_COMMENTS : IN_CODE;
}

/* Whether a trait is a passage or a wrong output, and not the sum of a whole function or a form. */
static bool is_passage(const struct holding *holding)
{
    return (holding->line > 0 || holding->kind == TRAIT_BEHAVIOUR) && !holding->opening;
}

double index_solitary_bits(const struct trait_index *index, guint student, guint medium)
{
    double bits = 0;
    for (guint lesson = 0; lesson < index->lessons; lesson++) {
        const struct file *file = file_of(index, student, lesson);
        for (guint32 at = file->start; at < file->end; at++) {
            const struct holding *holding = holding_at(index, at);
            if (entry_of(index, holding)->holders == 1 && medium_of(holding) == medium &&
                is_passage(holding))
                bits += holding->bits;
        }
    }
    return bits;
}

static int compare_neighbours(const void *a, const void *b)
{
    const struct neighbour *one = a, *other = b;
    if (one->weight != other->weight)
        return one->weight > other->weight ? -1 : 1;
    return one->student < other->student ? -1 : 1;
}

GArray *index_neighbours(struct trait_index *index, guint student, guint first, guint count)
{
    const double key_weight = 20;
    GArray *found = g_array_new(FALSE, FALSE, sizeof(struct neighbour));
    for (guint lesson = first; lesson < first + count; lesson++) {
        const struct file *file = file_of(index, student, lesson);
        for (guint32 at = file->start; at < file->end; at++) {
            const struct holding *holding = holding_at(index, at);
            const struct entry *entry = entry_of(index, holding);
            /* The first holders of a common trait must not crowd out a rarer match. */
            double weight = (holding->kind == TRAIT_KEY ? key_weight : holding->bits) /
                            (entry->holders > RING_MOST ? entry->holders : 1);
            for (guint32 i = 0; i < postings_of(entry); i++) {
                guint other = index->postings[entry->postings + i];
                if (index->parties[other] == index->parties[student])
                    continue;
                if (index->weights[other] == 0)
                    g_array_append_vals(found, &(struct neighbour){other, 0}, 1);
                index->weights[other] += weight * rarity(entry, FOR_RING);
            }
        }
    }
    for (guint i = 0; i < found->len; i++) {
        struct neighbour *neighbour = &g_array_index(found, struct neighbour, i);
        neighbour->weight = index->weights[neighbour->student];
        index->weights[neighbour->student] = 0;
    }
    g_array_sort(found, compare_neighbours);
    return g_array_set_size(found, MIN(found->len, RING_MOST));
}

/* Point the entries at one student's holdings. Those left pointing at another's do no harm, since
 * each use checks that the position lies in the file at hand. */
static void focus_on(struct trait_index *index, guint student)
{
    for (guint lesson = 0; index->focus != student + 1 && lesson < index->lessons; lesson++) {
        const struct file *file = file_of(index, student, lesson);
        for (guint32 at = file->start; at < file->end; at++)
            entry_of(index, holding_at(index, at))->in_focus = at + 1;
    }
    index->focus = student + 1;
}

/* The same trait in a file of the student in focus; NULL if it is not there. */
static const struct holding *also_in(const struct trait_index *index, const struct file *file,
                                     const struct holding *holding)
{
    guint32 after = entry_of(index, holding)->in_focus;
    bool shared = after > file->start && after <= file->end && holding->kind != TRAIT_KEY;
    return shared ? holding_at(index, after - 1) : NULL;
}

/* The odds that one part gives. If one student picks a trait of theirs, the rarer the likelier,
 * then a copier has it, and anyone else has it as often as the class does. `shared` has each
 * weight divided by the number of other holders. Over a whole class, such odds average at most 1.
 */
static double part_odds(struct amount one, struct amount other, struct amount shared, guint others)
{
    if (shared.bits == 0)
        return one.bits + other.bits > 0 ? 1 - PART_KEPT : 1;
    double odds = (double)others * shared.weight * (1 / one.weight + 1 / other.weight) / 2;
    double share = 2 * shared.bits / (one.bits + other.bits);
    /* A short and natural way to write something is weak evidence, however few have chosen it. */
    odds = fmin(odds * share * share, exp2f(shared.bits / 2));
    return 1 - PART_KEPT + PART_KEPT * odds;
}

/* The share of a file's own work that some bits make up. Padding is not counted against it. */
static double share_of(const struct file *file, guint view, double bits)
{
    double own = 0;
    for (guint part = 0; part < PART_OTHER; part++)
        own += file->parts[view][part].bits;
    return bits / fmax(own, bits);
}

/* Sums over what two files share, in one view. */
struct overlap {
    double bits, passages[MEASURES], with_common[MEASURES];
    struct amount parts[PARTS];
};

static void overlap_add(struct overlap *overlap, const struct entry *entry,
                        const struct holding *one, const struct holding *other)
{
    float bits = MIN(one->bits, other->bits), holders = (float)entry->holders;
    overlap->bits += bits;
    for (guint m = 0; m < MEASURES && entry->holders >= fewest_holders[m]; m++) {
        double worth = bits * rarity(entry, m);
        overlap->with_common[m] += worth;
        guint32 most = is_close_kept(entry, m) ? RING_MOST : most_holders[m];
        overlap->passages[m] += entry->holders <= most ? worth : 0;
    }
    if (one->part == other->part) {
        overlap->parts[one->part].bits += bits;
        overlap->parts[one->part].weight += 1 / (holders * (holders - 1));
    }
}

static void add_remark(struct likeness *likeness, const struct entry *entry, double bits)
{
    if (entry->loose)
        likeness->loose_remarks += bits * rarity(entry, FOR_RING);
    else if (entry->holders <= RING_MOST)
        likeness->remarks += bits * rarity(entry, FOR_CLOSE);
}

static void add_rare_passage(struct likeness *likeness, const struct entry *entry, guint medium,
                             double bits)
{
    if (!entry->scattered)
        likeness->confined[medium] += bits * sqrt(2.0 / entry->holders);
    if (entry->scattered || entry->holders > most_holders[FOR_FEW])
        likeness->scattered[medium] += bits;
}

static double lesson_agreement(double odds)
{
    return log2(1 - LESSON_COPIED + LESSON_COPIED * odds);
}

guint index_twin_lessons(const struct trait_index *index, guint one, guint other)
{
    guint count = 0;
    for (guint lesson = 0; lesson < index_lessons(index); lesson++) {
        const struct file *mine = file_of(index, one, lesson);
        if (mine->code != file_of(index, other, lesson)->code)
            return 0;
        count += mine->start != mine->end;
    }
    return count;
}

struct likeness index_compare(struct trait_index *index, guint one, guint other, guint lesson)
{
    struct likeness likeness = {0};
    const struct file *mine = file_of(index, one, lesson), *theirs = file_of(index, other, lesson);
    if (mine->start == mine->end || theirs->start == theirs->end)
        return likeness;
    focus_on(index, one);
    struct overlap overlaps[VIEWS] = {0};
    bool confined[PARTS] = {false};
    for (guint32 at = theirs->start; at < theirs->end; at++) {
        const struct holding *holding = holding_at(index, at);
        const struct holding *same = also_in(index, mine, holding);
        if (!same)
            continue;
        const struct entry *entry = entry_of(index, holding);
        for (guint view = 0; view < views_of(holding); view++)
            overlap_add(&overlaps[view], entry, same, holding);
        if (holding->kind == TRAIT_COMMENT && !holding->opening && !same->opening)
            add_remark(&likeness, entry, MIN(holding->bits, same->bits));
        if (entry->holders <= RING_MOST && is_passage(holding) && is_passage(same)) {
            add_rare_passage(&likeness, entry, medium_of(holding), MIN(holding->bits, same->bits));
            confined[holding->part] |= !entry->scattered && medium_of(holding) == IN_CODE;
            likeness.parts[holding->kind] |= 1U << holding->part;
        }
        if (!likeness.holders || entry->holders < likeness.holders)
            likeness.holders = entry->holders;
    }

    double odds = 1, ordinary_odds = 1;
    for (guint part = 0; part < PARTS; part++) {
        double by_view[VIEWS];
        /* To differ in what no function needs says nothing. */
        for (guint view = 0; view < VIEWS; view++)
            by_view[view] =
                fmax(part == PART_OTHER,
                     part_odds(mine->parts[view][part], theirs->parts[view][part],
                               overlaps[view].parts[part], index->handed_in[lesson] - 1));
        odds *= fmax(by_view[WITH_COMMENTS], by_view[WITHOUT_COMMENTS]);
        ordinary_odds *= confined[part] ? 1 : by_view[WITHOUT_COMMENTS];
    }
    likeness.agreement = lesson_agreement(odds);
    likeness.ordinary_agreement = lesson_agreement(ordinary_odds);
    for (guint view = 0; view < VIEWS && overlaps[view].bits > 0; view++) {
        const struct overlap *overlap = &overlaps[view];
        double of_mine = share_of(mine, view, overlap->bits);
        double of_theirs = share_of(theirs, view, overlap->bits);
        likeness.share = fmax(likeness.share, fmax(of_mine, of_theirs));
        double both = of_mine * of_theirs;
        for (guint m = 0; m < MEASURES; m++) {
            likeness.passages[m] = fmax(likeness.passages[m], overlap->passages[m] * both);
            likeness.with_common[m] = fmax(likeness.with_common[m], overlap->with_common[m] * both);
        }
    }
    return likeness;
}

GHashTable *index_shared_lines(struct trait_index *index, guint one, guint other, guint lesson)
{
    GHashTable *lines = g_hash_table_new(NULL, NULL);
    const struct file *mine = file_of(index, one, lesson), *theirs = file_of(index, other, lesson);
    focus_on(index, one);
    for (guint32 at = theirs->start; at < theirs->end; at++) {
        const struct holding *holding = holding_at(index, at);
        if (holding->line == 0 || !also_in(index, mine, holding))
            continue;
        void *line = GUINT_TO_POINTER(holding->line);
        guint fewest = GPOINTER_TO_UINT(g_hash_table_lookup(lines, line));
        guint holders = entry_of(index, holding)->holders;
        if (fewest == 0 || holders < fewest)
            g_hash_table_insert(lines, line, GUINT_TO_POINTER(holders));
    }
    return lines;
}
