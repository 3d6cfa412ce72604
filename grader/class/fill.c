#include "class/fill.h"

#include "class/comments.h"
#include "class/describe.h"
#include "class/match.h"
#include "class/notes.h"
#include "class/owners.h"
#include "class/upload.h"

#include <math.h>

struct filler {
    const struct sheet *sheet;
    const GPtrArray *students;
    const struct groups *groups; /* or NULL */
    struct entered *entered;
    GPtrArray *notes;
    int *owners;    /* for each row, the position of its student, NOBODY or SEVERAL */
    int *balance;   /* for each earlier run, how many more of its scores the sheet has than lacks */
    size_t stale;   /* rows that lack a score that an earlier run wrote */
    bool *is_group; /* for each student, whether Canvas passes their score on to a group */
    int *at_risk;   /* for each student, a row whose grade that would undo, or NOBODY */
    struct filling *filling;
};

static const struct student *who_at(const struct filler *filler, size_t position)
{
    return &((const struct row *)filler->students->pdata[position])->student;
}

static bool has_scores(const struct cell_history *history)
{
    return json_array_size(history->scores) > 0;
}

static void weigh_earlier_runs(struct filler *filler)
{
    for (guint row = 0; row < filler->sheet->rows->len; row++) {
        g_autofree char *id = sheet_person(filler->sheet, row);
        const struct cell_history *history = id ? entered_cell(filler->entered, id) : NULL;
        const char *text = table_text(filler->sheet->rows, row, filler->sheet->grade);
        /* The weights let one score that is there outweigh one that is not. */
        if (history && has_scores(history) && history->run < filler->entered->column->runs)
            filler->balance[history->run] += entered_is_latest(history, text) ? 3
                                             : sheet_is_blank(text)           ? -2
                                                                              : 0;
    }
}

/* Whether a row has a number that nextok entered for nobody. One that it entered for a group may
 * have been passed on. */
static bool is_by_hand(const struct filler *filler, guint row)
{
    const char *text = table_text(filler->sheet->rows, row, filler->sheet->grade);
    bool by_hand = !isnan(sheet_number(text));
    FOR_EACH (const struct cell_history, cell, by_hand ? filler->entered->column->cells : NULL)
        if (entered_position(cell, text) >= 0)
            return false;
    return by_hand;
}

/* Canvas gives one member's score to them all, which would undo a grade that a person entered for
 * another. Where the members are unknown, anyone without a submission may be one. */
static void find_members_at_risk(const struct filler *filler)
{
    const struct sheet *sheet = filler->sheet;
    int stranger = NOBODY;
    for (guint i = 0; i < filler->students->len; i++)
        filler->at_risk[i] = NOBODY;
    bool any = memchr(filler->is_group, true, filler->students->len);
    for (guint row = 0; any && row < sheet->rows->len; row++) {
        g_autofree char *id = sheet_person(sheet, row);
        int owner = filler->owners[row];
        const char *text = table_text(sheet->rows, row, sheet->grade);
        if (id && owner == NOBODY && stranger == NOBODY && is_by_hand(filler, row))
            stranger = (int)row;
        const struct row *work = owner >= 0 ? filler->students->pdata[owner] : NULL;
        if (work && filler->is_group[owner] && !sheet_is_blank(text) &&
            !sheet_shows(text, sheet_score(sheet, work->score, work->max_score)) &&
            entered_position(entered_cell(filler->entered, id), text) < 0 &&
            (has_scores(entered_cell(filler->entered, id)) || isnan(sheet_number(text)) ||
             is_by_hand(filler, row)))
            filler->at_risk[owner] = (int)row;
    }
    for (guint i = 0; i < filler->students->len; i++)
        if (filler->is_group[i] && who_at(filler, i)->members->len == 0)
            filler->at_risk[i] = stranger;
}

/* Learn what a cell shows: which score has arrived, or what a person has put there. */
static void read_cell(const struct filler *filler, struct cell_history *history, const char *text)
{
    int position = entered_position(history, text);
    if (*history->typed && !sheet_is_blank(text) &&
        (position < 0 || sheet_shows(text, sheet_number(history->typed)))) {
        record_set(&history->typed, NULL);
        position = -1;
    }
    for (int i = 0; i < position; i++)
        json_array_remove(history->scores, 0);
    if (position >= 0 && json_array_size(history->scores) == 1) {
        history->arrived = true;
        if (!records_find(filler->entered->column->sheets, filler->entered->sheet))
            record_set(&history->by_hand, NULL);
    }
    if (position < 0 && !sheet_is_blank(text) && has_scores(history))
        record_set(&history->by_hand, text);
}

/* Whether a cell looks as if a person had put back what the last score replaced. An empty one does
 * if the scores that were written along with it are there. */
static bool is_put_back(const struct filler *filler, const struct cell_history *history,
                        const char *text)
{
    if (!has_scores(history) || entered_is_latest(history, text))
        return false;
    if (sheet_is_blank(text))
        return history->run < filler->entered->column->runs && filler->balance[history->run] > 0;
    return sheet_shows(text, sheet_number(history->over)) &&
           strcmp(history->sheet, filler->sheet->stamp) != 0;
}

/* Whether the score may go in a cell that has something else. If not, a note says why. */
static bool may_replace(struct filler *filler, guint row, const struct cell_history *history,
                        double score, const char *key)
{
    const char *old = table_text(filler->sheet->rows, row, filler->sheet->grade);
    /* A new attempt empties a Blackboard cell, with no help from a person. */
    bool resubmitted =
        filler->sheet->awaits[row] && !entered_is_latest(history, figure(score).text);
    bool blank = sheet_is_blank(old);
    if (!blank && isnan(sheet_number(old)))
        note_add(filler->notes, key, "Not entered: the sheet says \"%s\", which is kept.", old);
    else if (!blank && entered_position(history, old) < 0)
        note_conflict(
            filler->notes, key,
            "The sheet has %s, which nextok did not enter, so it is kept. The work "
            "scores %s. Their page says so too, unless you \"set\" your score in the adjustments.",
            old, figure(score).text);
    else if (*history->by_hand)
        note_conflict(filler->notes, key,
                      "Not entered: an earlier sheet showed that the score was changed by hand, to "
                      "%s. The work scores %s.",
                      history->by_hand, figure(score).text);
    else if (!resubmitted && is_put_back(filler, history, old))
        note_conflict(filler->notes, key,
                      "The sheet has %s where an earlier run wrote another score. That may be by "
                      "hand, so it is kept. The work scores %s.",
                      blank ? "nothing" : old, figure(score).text);
    else
        return true;
    return false;
}

/* Whether Canvas would give one score to a group whose members have different ones. Someone with no
 * submission may be in any group whose members are unknown. */
static bool would_level(const struct filler *filler, guint row)
{
    int owner = filler->owners[row];
    for (guint i = 0; owner == NOBODY && i < filler->students->len; i++)
        if (filler->is_group[i] && who_at(filler, i)->members->len == 0)
            return true;
    if (owner < 0 || !filler->is_group[owner] || !filler->groups)
        return false;
    const struct row *work = filler->students->pdata[owner];
    FOR_EACH (const struct row, apart, filler->groups->apart)
        if (apart->work == owner && apart->score != work->score)
            return true;
    return false;
}

/* What to write in a cell for a student's score; NULL to leave it. */
static char *enter_score(struct filler *filler, guint row, struct cell_history *history,
                         const struct row *student)
{
    const struct sheet *sheet = filler->sheet;
    const char *key = student->student.key;
    const char *old = table_text(sheet->rows, row, sheet->grade);
    double score = sheet_score(sheet, student->score, student->max_score);
    filler->filling->matched++;
    if (sheet_shows(old, score) || !may_replace(filler, row, history, score, key))
        return NULL;
    if (sheet_is_locked(sheet, row)) {
        note_add(filler->notes, key,
                 "Not entered: Moodle has locked or overridden this grade. The work scores %s.",
                 figure(score).text);
        return NULL;
    }
    if (would_level(filler, row)) {
        g_autofree char *name = sheet_name(sheet, row);
        note_conflict(
            filler->notes, name,
            "Not entered: Canvas would give one score to the whole group, and an adjustment "
            "is for one member. Tick \"Assign grades to each student individually\", and "
            "enter %s there.",
            figure(score).text);
        return NULL;
    }
    int at_risk = filler->owners[row] >= 0 ? filler->at_risk[filler->owners[row]] : NOBODY;
    if (at_risk >= 0) {
        g_autofree char *name = sheet_name(sheet, (guint)at_risk);
        note_conflict(filler->notes, key,
                      "Not entered: Canvas would give it to the whole group, and %s %s a "
                      "member with a score entered by hand. The work scores %s.",
                      name, student->student.members->len ? "is" : "may be", figure(score).text);
        return NULL;
    }
    struct figure text = figure(score);
    bool again = entered_is_latest(history, text.text);
    filler->stale += has_scores(history) && !entered_is_latest(history, old) &&
                     (again || !sheet->awaits[row]) &&
                     (sheet_is_blank(old) || strcmp(old, history->over) == 0);
    /* The gradebook has had this score, and whatever has become of it since was done by hand. */
    if (again && history->arrived)
        return NULL;
    if (!sheet_is_blank(old))
        note_add(filler->notes, key, "An earlier run entered %s, which is replaced by %s.", old,
                 text.text);
    if (!again) {
        json_array_append_new(history->scores, json_real(score));
        history->arrived = false;
        history->run = filler->entered->column->runs;
    }
    record_set(&history->over, old);
    record_set(&history->sheet, sheet->stamp);
    return g_strdup(sheet->decimal_comma ? g_strdelimit(text.text, ".", ',') : text.text);
}

/* What to write in a row's grade; NULL to leave it. student is NULL if the row is nobody's. */
static char *fill_grade(struct filler *filler, guint row, struct cell_history *history,
                        const struct row *student)
{
    const struct sheet *sheet = filler->sheet;
    const char *id = history->id;
    g_autofree char *name = sheet_name(sheet, row);
    const char *about = *name ? name : id;
    read_cell(filler, history, table_text(sheet->rows, row, sheet->grade));
    if (*history->typed) {
        note_conflict(filler->notes, about, "%s was typed into gradebook.csv, and is kept there.",
                      history->typed);
        filler->filling->matched++;
        return g_strdup(history->typed);
    }
    const char *old = table_text(sheet->rows, row, sheet->grade);
    bool has_no_work = student ? student->state == STATE_MISSING : filler->owners[row] == NOBODY;
    if (has_no_work && entered_is_latest(history, old))
        note_conflict(
            filler->notes, about,
            "The sheet has %s from an earlier run, and no work or adjustment gives that any "
            "more. Remove it in the gradebook, or \"set\" it.",
            old);
    else if (!student)
        note_add(filler->notes, about, "In the sheet as %s, with %s. The row is unchanged.", id,
                 filler->owners[row] == NOBODY ? "no submission" : "more than one submission");
    if (student && student->state == STATE_EXCUSED && !isnan(sheet_number(old)))
        note_conflict(
            filler->notes, about,
            "Excused, but the sheet has %s, which is left alone. Excuse them in the gradebook too.",
            old);
    /* The other states have notes of their own. */
    return student && student->state == STATE_GRADED ? enter_score(filler, row, history, student)
                                                     : NULL;
}

/* A comment goes only beside the score that it explains. */
static void fill_comment(struct filler *filler, guint row, struct cell_history *history,
                         const struct row *student, struct change *change)
{
    const struct sheet *sheet = filler->sheet;
    const char *grade = change->score ? change->score : table_text(sheet->rows, row, sheet->grade);
    bool explains = student && student->state == STATE_GRADED && !sheet_is_locked(sheet, row) &&
                    !*history->by_hand &&
                    sheet_shows(grade, sheet_score(sheet, student->score, student->max_score));
    g_autofree char *html = explains ? comment_html(sheet, student) : NULL;
    bool changes = false;
    change->comment = comment_enter(sheet, row, history, html, &changes);
    if (explains && !change->comment && *student->comment)
        note_add(filler->notes, student->student.key,
                 "The sheet has a comment that nextok did not write, which is kept. The comment of "
                 "the adjustments is only on the student's page.");
    /* Blackboard takes a comment only along with a grade. */
    if (changes && !change->score && sheet->service == FROM_BLACKBOARD) {
        changes = !isnan(sheet_number(grade));
        change->score = changes ? g_strdup(grade) : NULL;
    }
    filler->filling->commented += changes;
}

static void fill_row(struct filler *filler, guint row, const char *id, struct change *change)
{
    struct cell_history *history = entered_cell(filler->entered, id);
    int owner = filler->owners[row];
    const struct row *student = owner >= 0 ? filler->students->pdata[owner] : NULL;
    const struct row *apart = groups_apart(filler->groups, row);
    student = apart && owner != SEVERAL ? apart : student;
    change->score = fill_grade(filler, row, history, student);
    filler->filling->written += change->score != NULL;
    if (filler->sheet->comment != NO_COLUMN)
        fill_comment(filler, row, history, student, change);
}

static void change_clear(void *change)
{
    g_free(((struct change *)change)->score);
    g_free(((struct change *)change)->comment);
}

GBytes *sheet_fill(const struct sheet *sheet, const GPtrArray *students,
                   const struct groups *groups, struct entered *entered, GPtrArray *notes,
                   struct filling *filling)
{
    int *owners = g_new(int, sheet->rows->len);
    g_autofree int *balance = g_new0(int, (gsize)entered->column->runs);
    g_autofree bool *is_group = g_new0(bool, students->len);
    *filling = (struct filling){.owners = owners};
    g_autofree int *at_risk = g_new(int, students->len);
    struct filler filler = {sheet,   students, groups,   entered, notes,  owners,
                            balance, 0,        is_group, at_risk, filling};
    owners_find(&(struct owners){sheet, students, groups, notes, owners, is_group});
    weigh_earlier_runs(&filler);
    find_members_at_risk(&filler);
    g_autoptr(GArray) changes = g_array_new(FALSE, TRUE, sizeof(struct change));
    g_array_set_clear_func(g_array_set_size(changes, sheet->rows->len), change_clear);
    for (guint row = 0; row < sheet->rows->len; row++) {
        g_autofree char *id = sheet_person(sheet, row);
        if (id)
            fill_row(&filler, row, id, &g_array_index(changes, struct change, row));
    }
    if (filler.stale > 0)
        note_conflict(notes, "The sheet",
                      "It lacks %zu score%s of an earlier run. If you have uploaded that run's "
                      "file, this sheet is older than the grades, and %s",
                      filler.stale, filler.stale == 1 ? "" : "s",
                      sheet->service == FROM_MOODLE
                          ? "Moodle will skip those rows. Download the worksheet again, and run "
                            "again with it."
                          : "an upload would undo any change to them since. Export the gradebook "
                            "again, and run again with it.");
    return sheet_upload(sheet, &g_array_index(changes, struct change, 0));
}
