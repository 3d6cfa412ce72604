#include "class/directory.h"

#include "class/match.h"

enum {
    LONGEST_NAME = 200 /* bytes */
};

/* This and take_position take the text over. */
static void put_position(GHashTable *index, char *text, int submission)
{
    const int *earlier = g_hash_table_lookup(index, text);
    int *value = g_new(int, 1);
    *value = either(earlier ? *earlier : NOBODY, submission);
    g_hash_table_insert(index, text, value);
}

static int take_position(GHashTable *index, char *text)
{
    g_autofree char *owned = text;
    const int *value = *owned ? g_hash_table_lookup(index, owned) : NULL;
    return value ? *value : NOBODY;
}

static void add_submission(struct directory *directory, const struct student *who, int position)
{
    /* The numbers in Moodle's and Brightspace's downloads are in no list of people. */
    bool listed = who->source != FROM_MOODLE && who->source != FROM_BRIGHTSPACE;
    const char *const ids[] = {who->key, listed ? who->id : "", who->email, who->sender,
                               who->source == FROM_CANVAS ? "" : listed_name(who)};
    const char *const names[] = {who->name, who->listed_as, who->sender};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        put_position(directory->ids, sheet_plain(ids[i]), position);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        put_position(directory->names, name_words(names[i]), position);
}

struct directory *directory_new(const struct run *run)
{
    struct directory *directory = g_new(struct directory, 1);
    *directory = (struct directory){run, g_ptr_array_new_with_free_func((GDestroyNotify)match_free),
                                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    for (guint i = 0; i < run->rows->len; i++) {
        const struct student *who = &((const struct row *)run->rows->pdata[i])->student;
        add_submission(directory, who, (int)i);
        if (run->sheet)
            g_ptr_array_add(directory->matches, sheet_match(run->sheet, who));
    }
    return directory;
}

void directory_free(struct directory *directory)
{
    g_ptr_array_unref(directory->matches);
    g_hash_table_unref(directory->ids);
    g_hash_table_unref(directory->names);
    g_free(directory);
}

/* Canvas's download has "doejane" for Jane Doe, so each word is tried as the first. */
static int submission_named(const struct directory *directory, const char *name)
{
    int found = take_position(directory->names, name_words(name));
    for (const char *at = *name ? name : NULL; at && found == NOBODY && at - name < LONGEST_NAME;
         at = strchr(at + 1, ' ')) {
        g_autofree char *turned = g_strdup_printf("%s%.*s", at, (int)(at - name), name);
        found = take_position(directory->names, name_letters(turned));
    }
    return found;
}

static int submission_for(const struct directory *directory, enum clue clue, const char *text)
{
    int found = take_position(directory->ids, sheet_plain(text));
    if (found >= 0 && clue == CLUE_CANVAS_ID &&
        ((const struct row *)directory->run->rows->pdata[found])->student.source != FROM_CANVAS)
        return NOBODY;
    return found == NOBODY && clue >= CLUE_ANY ? submission_named(directory, text) : found;
}

static int row_for(const struct sheet *sheet, enum clue clue, const char *text)
{
    if (clue == CLUE_CANVAS_ID)
        return sheet->service == FROM_CANVAS ? sheet_find_own_id(sheet, text) : NOBODY;
    int row = sheet_find_id(sheet, text);
    return row == NOBODY && clue >= CLUE_ANY ? sheet_find_name(sheet, text) : row;
}

/* The row or the submission that the surest clue leads to. A clue that fits several is passed over
 * for a later one that settles it. */
static bool follow(const struct directory *directory, char *const clues[CLUES], bool in_sheet,
                   int *found, GError **error)
{
    const struct run *run = directory->run;
    const char *name = clues[CLUE_NAME];
    const char *unclear = NULL;
    for (enum clue clue = 0; clue < CLUES; clue++) {
        const char *text = clues[clue];
        *found = !*text     ? NOBODY
                 : in_sheet ? row_for(run->sheet, clue, text)
                            : submission_for(directory, clue, text);
        const struct student *who = *found >= 0 && !in_sheet
                                        ? &((const struct row *)run->rows->pdata[*found])->student
                                        : NULL;
        /* A student number may by chance be another person's id in Canvas. */
        if (who && who->source == FROM_CANVAS && clue == CLUE_NUMBER && *clues[CLUE_CANVAS_ID])
            *found = NOBODY;
        if (*found >= 0 && in_sheet && clue != CLUE_NAME &&
            sheet_contradicts(run->sheet, (guint)*found, name)) {
            g_autofree char *own = sheet_name(run->sheet, (guint)*found);
            return fail_with(error, "the sheet has %s as \"%s\", not \"%s\".", text, own, name);
        }
        if (*found >= 0)
            return true;
        unclear = *found == SEVERAL ? text : unclear;
    }
    *found = NOBODY;
    return !unclear || fail_with(error, "\"%s\" could be several people. Give %s.", unclear,
                                 in_sheet ? "an id or an email address that the sheet has"
                                          : "a key from `make class-list`");
}

bool directory_find(const struct directory *directory, char *const clues[CLUES],
                    struct whereabouts *found, GError **error)
{
    *found = (struct whereabouts){NOBODY, NOBODY};
    const struct sheet *sheet = directory->run->sheet;
    if (sheet && !follow(directory, clues, true, &found->row, error))
        return false;
    if (found->row >= 0)
        return true;
    if (!follow(directory, clues, false, &found->submission, error))
        return false;
    const struct match *match =
        sheet && found->submission >= 0 ? directory->matches->pdata[found->submission] : NULL;
    if (match && match->kind == MATCH_PERSON)
        *found = (struct whereabouts){(int)g_array_index(match->rows, guint, 0), NOBODY};
    return true;
}

bool directory_knows(const struct directory *directory, const char *text)
{
    const struct sheet *sheet = directory->run->sheet;
    return (sheet && row_for(sheet, CLUE_ANY, text) != NOBODY) ||
           submission_for(directory, CLUE_ANY, text) != NOBODY;
}
