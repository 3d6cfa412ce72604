/* The importers go by the numbers in a file's name and never look at the person's name, so each
 * number must be known to be the right one.
 *
 * Canvas takes the first two parts that are all digits for a user and an attachment. It ignores the
 * file unless that attachment is in the user's current submission, and in a group assignment gives
 * it to every member.
 *
 * Moodle takes the second part for a participant, and checks nothing else. A group's download has
 * the group's number there, which may well be some outsider's participant number.
 *
 * Brightspace takes back the folders of its own download, and goes by the numbers that start them.
 */
#include "class/recipients.h"

#include "class/groups.h"
#include "class/match.h"

#define PAGE_NAME "feedback.html"

enum {
    NAME_BYTES = 80
};

struct finder {
    const struct run *run;
    enum source service;
    GHashTable *claims; /* from an identity or an upload to the number of students who have it */
    GRegex *address;    /* one email address, and nothing else */
    GPtrArray *found;   /* of struct recipient */
    bool needs_worksheet;
};

static void recipient_free(void *data)
{
    struct recipient *recipient = data;
    g_free(recipient->name);
    g_free(recipient->email);
    g_free(recipient->entry);
    g_free(recipient);
}

enum source recipients_service(const struct run *run)
{
    size_t counts[SOURCES] = {0};
    FOR_EACH (const struct row, row, run->rows)
        counts[row->student.source]++;
    if (run->sheet && run->sheet->service == FROM_MOODLE)
        return counts[FROM_MOODLE] + counts[FROM_FOLDERS] > 0 ? FROM_MOODLE : FROM_FOLDERS;
    enum source best = counts[FROM_MOODLE] > counts[FROM_CANVAS] ? FROM_MOODLE : FROM_CANVAS;
    best = counts[FROM_BRIGHTSPACE] > counts[best] ? FROM_BRIGHTSPACE : best;
    return counts[best] > 0 ? best : FROM_FOLDERS;
}

/* What a page would be addressed by; NULL if there is nothing. */
static char *identity_claim(const struct student *who)
{
    if (*who->email)
        return sheet_plain(who->email);
    return *who->id ? g_strconcat(source_names[who->source], "/", who->id, NULL) : NULL;
}

/* Where Canvas grades a group's members one by one, each has the same file under the same number.
 */
static char *upload_claim(const struct row *row)
{
    if (row->student.source != FROM_CANVAS)
        return NULL;
    GString *claim = g_string_new(row->student.attachment);
    FOR_EACH (const struct row_lesson, lesson, row->lessons)
        g_string_append_printf(claim, " %s", lesson->sha256);
    return g_string_free(claim, FALSE);
}

/* Takes the claim over, which may be NULL. */
static void count_claim(GHashTable *claims, char *claim)
{
    if (claim)
        g_hash_table_insert(
            claims, claim,
            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(claims, claim)) + 1));
}

static bool is_shared(const struct finder *finder, const char *claim)
{
    return claim && GPOINTER_TO_UINT(g_hash_table_lookup(finder->claims, claim)) > 1;
}

/* Why a page must not be sent in any way; NULL if it may be. */
static const char *why_withheld(const struct finder *finder, const struct row *row, bool has_row)
{
    if (row->state == STATE_ERROR || row->state == STATE_REVIEW)
        return "the score is not final";
    g_autofree char *identity = identity_claim(&row->student);
    if (is_shared(finder, identity))
        return "another submission has the same id or email address";
    if (has_row || !finder->run->sheet)
        return NULL;
    g_autoptr(Match) match = sheet_match(finder->run->sheet, &row->student);
    return match->kind == MATCH_NO_ROW || match->kind == MATCH_ANONYMOUS
               ? NULL
               : "the sheet leaves in doubt whose work this is";
}

static bool is_anonymous(const struct student *who)
{
    return who->source == FROM_CANVAS ? g_str_has_prefix(who->id, "anon_")
                                      : strcmp(listed_name(who), "Participant") == 0;
}

/* Why the service's zip cannot have a page; NULL if it can. */
static const char *why_not_zipped(const struct finder *finder, const struct row *row, bool has_row)
{
    const struct student *who = &row->student;
    bool by_worksheet = finder->service == FROM_MOODLE && who->source == FROM_FOLDERS && has_row;
    if (who->source != finder->service && !by_worksheet)
        return "the work did not come through the service that the zip is for";
    if (finder->run->sheet && !has_row && !(who->source == FROM_CANVAS && is_anonymous(who)))
        return "no row of the sheet is this student's";
    if (finder->service == FROM_BRIGHTSPACE && !*who->attachment)
        return "its folder in the download is not known";
    if (finder->service != FROM_CANVAS)
        return NULL;
    if (!*who->attachment)
        return "Canvas takes feedback only for an uploaded file, and none is known. If there is "
               "one, run again with its download in FROM";
    if (who->id_unsure && !has_row && !is_anonymous(who))
        return "the file's name can be read as another user's. SHEET settles whose it is";
    g_autofree char *upload = upload_claim(row);
    return is_shared(finder, upload) ? "others handed in the same upload, and Canvas would show "
                                       "each member's page to the whole group"
                                     : NULL;
}

/* The start of a name, with only its letters and digits, and with `gap` between its words. */
static char *name_in_zip(const char *name, const char *gap)
{
    GString *plain = g_string_new(NULL);
    bool parted = false;
    for (const char *at = name; *at && plain->len < NAME_BYTES; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool kept = g_unichar_isalnum(letter) || g_unichar_ismark(letter);
        if (kept)
            g_string_append_unichar(g_string_append(plain, parted ? gap : ""), letter);
        parted = !kept && plain->len > 0;
    }
    return g_string_free(plain, FALSE);
}

/* No part of the name may pass for a number, or for the mark of an anonymous submission. */
static char *canvas_entry(const struct student *who)
{
    if (is_anonymous(who))
        return g_strdup_printf("%s_%s_" PAGE_NAME, who->id, who->attachment);
    g_autofree char *name = name_in_zip(listed_name(who), "");
    bool misleads = !name[strspn(name, G_CSET_DIGITS)] || strcmp(name, "anon") == 0;
    return g_strdup_printf("%s_%s_%s_" PAGE_NAME, misleads ? "student" : name, who->id,
                           who->attachment);
}

/* Every version of Moodle reads this flat form, whichever form its download has. */
static char *moodle_entry(const char *name, const char *participant)
{
    g_autofree char *plain = name_in_zip(name, " ");
    return g_strdup_printf("%s_%s_assignsubmission_file_" PAGE_NAME, *plain ? plain : "Participant",
                           participant);
}

/* The name of a page that goes back the way that the work came, to a person or a group. NULL for
 * Moodle, unless marking is blind, since only a participant's number will do there. */
static char *own_entry(const struct student *who)
{
    if (who->source == FROM_CANVAS)
        return canvas_entry(who);
    if (who->source == FROM_MOODLE)
        return *who->id && is_anonymous(who) ? moodle_entry(listed_name(who), who->id) : NULL;
    g_autofree char *folder = g_strdelimit(g_strdup(who->attachment), "/\\", ' ');
    return g_strconcat(folder, "/" PAGE_NAME, NULL);
}

/* The email address in a column that names a person, if no other row has it; else "". A column of
 * addresses is believed before one of logins. */
static const char *address_on_row(const struct finder *finder, guint row)
{
    const struct sheet *sheet = finder->run->sheet;
    const char *address = "";
    for (guint column = 0; column < sheet->grade; column++) {
        const char *text = table_text(sheet->rows, row, column);
        if (!strchr(text, '@') || !g_regex_match(finder->address, text, 0, NULL))
            continue;
        g_autofree char *plain = sheet_plain(text);
        g_autofree char *title = sheet_plain(table_text(sheet->rows, sheet->header, column));
        const GArray *rows = g_hash_table_lookup(sheet->index[BY_OTHER], plain);
        if (rows && rows->len == 1 && g_array_index(rows, guint, 0) == row &&
            (!*address || strstr(title, "mail")))
            address = text;
    }
    return address;
}

/* The address that came with the work: Gradescope's, or the name of a folder. */
static const char *own_address(const struct finder *finder, const struct student *who)
{
    const char *text = who->source == FROM_FOLDERS ? listed_name(who) : who->email;
    return g_regex_match(finder->address, text, 0, NULL) ? text : "";
}

static struct recipient *add_recipient(const struct finder *finder, const struct row *row,
                                       const char *name, const char *email)
{
    struct recipient *recipient = g_new(struct recipient, 1);
    *recipient = (struct recipient){row, row, g_strdup(name), g_strdup(email), NULL};
    g_ptr_array_add(finder->found, recipient);
    return recipient;
}

/* Add the people on a student's rows of the sheet: the student, or each member of a group. */
static void add_listed(const struct finder *finder, const struct row *row, const GArray *rows,
                       bool zipped)
{
    const struct sheet *sheet = finder->run->sheet;
    const struct student *who = &row->student;
    const char *own = rows->len == 1 ? own_address(finder, who) : "";
    g_autoptr(Match) match = sheet_match(sheet, who);
    bool is_personal = match->kind == MATCH_PERSON;
    for (guint i = 0; i < rows->len; i++) {
        guint at = g_array_index(rows, guint, i);
        g_autofree char *id = sheet_person(sheet, at);
        g_autofree char *name =
            rows->len == 1 && who->members->len == 0 ? g_strdup(who->name) : sheet_name(sheet, at);
        struct recipient *recipient =
            add_recipient(finder, row, name, *own ? own : address_on_row(finder, at));
        const struct row *apart = groups_apart(finder->run->groups, at);
        recipient->scores = apart ? apart : row;
        if (zipped && finder->service == FROM_MOODLE)
            recipient->entry = moodle_entry(name, id);
        else if (zipped && (!is_personal || at == g_array_index(match->rows, guint, 0)))
            recipient->entry = own_entry(who);
        else if (zipped)
            note_add(finder->run->notes, name,
                     "In mail.csv, but not in feedback.zip: the group's work came under another "
                     "member's name.");
    }
}

/* rows are those of the sheet that the student owns, or NULL for none. Returns the recipient, if
 * the student is one and has no such rows. */
static struct recipient *address_student(struct finder *finder, guint position, const GArray *rows)
{
    const struct row *row = finder->run->rows->pdata[position];
    const struct group_work *work = finder->run->groups->works->pdata[position];
    const struct student *who = &row->student;
    GPtrArray *notes = finder->run->notes;
    const char *cause = work->counts != (int)position
                            ? "another of the group's submissions counts in its place"
                            : why_withheld(finder, row, rows != NULL);
    if (cause) {
        note_add(notes, who->key, "No feedback is sent: %s.", cause);
        return NULL;
    }
    bool zipped = finder->service != FROM_FOLDERS;
    cause = zipped ? why_not_zipped(finder, row, rows != NULL) : NULL;
    if (cause)
        note_add(notes, who->key, "In mail.csv, but not in feedback.zip: %s.", cause);
    zipped = zipped && !cause;
    if (rows) {
        add_listed(finder, row, rows, zipped);
        return NULL;
    }
    struct recipient *recipient = add_recipient(finder, row, who->name, own_address(finder, who));
    recipient->entry = zipped ? own_entry(who) : NULL;
    finder->needs_worksheet |= zipped && !recipient->entry;
    return recipient;
}

/* Without a sheet, only the groups file tells of a group's other members, and of their addresses.
 * senders has the recipient for each of the run's rows, or NULL. */
static void add_teammates(const struct finder *finder, const GPtrArray *senders)
{
    FOR_EACH (const struct group_member, member, finder->run->groups->members) {
        struct recipient *recipient = member->work >= 0 ? senders->pdata[member->work] : NULL;
        if (!recipient)
            continue;
        const char *email = member->person.email;
        if (member->own != member->work)
            recipient = add_recipient(finder, recipient->row, member->person.name, "");
        if (!*recipient->email && g_regex_match(finder->address, email, 0, NULL))
            record_set(&recipient->email, email);
        recipient->scores = member->apart ? member->apart : recipient->row;
    }
}

static void rows_free(void *rows)
{
    if (rows)
        g_array_unref(rows);
}

/* For each student, a GArray of the rows of the sheet that they own, or NULL. */
static GPtrArray *rows_by_student(const struct run *run, const int *owners)
{
    GPtrArray *owned = g_ptr_array_new_with_free_func(rows_free);
    g_ptr_array_set_size(owned, (int)run->rows->len);
    for (guint row = 0; owners && row < run->sheet->rows->len; row++) {
        if (owners[row] < 0)
            continue;
        if (!owned->pdata[owners[row]])
            owned->pdata[owners[row]] = g_array_new(FALSE, FALSE, sizeof(guint));
        g_array_append_val(owned->pdata[owners[row]], row);
    }
    return owned;
}

GPtrArray *recipients_find(const struct run *run, const int *owners)
{
    g_autoptr(GHashTable) claims = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) address = g_regex_new("^\\w[\\w.+'-]*@[\\w-]+(\\.[\\w-]+)+\\z", 0, 0, NULL);
    g_autoptr(GPtrArray) owned = rows_by_student(run, owners);
    struct finder finder = {run,
                            recipients_service(run),
                            claims,
                            address,
                            g_ptr_array_new_with_free_func(recipient_free),
                            false};
    FOR_EACH (const struct row, row, run->rows) {
        count_claim(claims, identity_claim(&row->student));
        count_claim(claims, upload_claim(row));
    }
    g_autoptr(GPtrArray) senders = g_ptr_array_new();
    for (guint i = 0; i < run->rows->len; i++)
        g_ptr_array_add(senders, address_student(&finder, i, owned->pdata[i]));
    if (!run->sheet)
        add_teammates(&finder, senders);
    if (finder.needs_worksheet)
        note_add(run->notes, "feedback.zip",
                 "Moodle's pages need its grading worksheet as SHEET. The download does not say "
                 "whether a number is a person's or a group's, and Moodle would hand a group's "
                 "page to the person with that number.");
    return finder.found;
}
