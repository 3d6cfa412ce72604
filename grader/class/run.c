/* The settings of a run, checked before anyone is graded. */
#include "class/class.h"

#include "class/sheet.h"
#include "core/base/files.h"

struct class_settings class_settings;

const char *run_title(const struct run *run)
{
    return run->assignment ? run->assignment->column : run->grader->course->title;
}

static bool read_due(struct run *run, GError **error)
{
    run->due = class_settings.due ? time_parse(class_settings.due) : NULL;
    return run->due || !class_settings.due ||
           fail_with(error, "DUE needs a date, a time and a zone: DUE='2027-01-15 23:59 -08:00'");
}

/* A total over lessons that were never set would be a wrong grade, so a sheet has no default. */
static bool open_sheet(struct run *run, bool lessons_named, GError **error)
{
    if (!class_settings.sheet)
        return true;
    if (!lessons_named)
        return fail_with(error,
                         "Say what the sheet's grade is for: ASSIGNMENT=name, from %s, or "
                         "LESSON=1-99 for the whole course.",
                         COURSE_FILE);
    g_autofree char *path = path_typed(class_settings.sheet);
    const char *title = run->assignment ? run->assignment->column : NULL;
    if (run_check_apart(run, path, error))
        run->sheet = sheet_open(path, class_settings.column, title, run->grader->course, error);
    return run->sheet != NULL;
}

struct run *run_open(struct grader *grader, const char *from, const char *assignment,
                     const char *lessons, GError **error)
{
    if (!from || !class_settings.out) {
        (void)fail_with(error, "Say what to read and where to write: FROM=zip-or-dir OUT=dir");
        return NULL;
    }
    g_autoptr(Run) run = g_new0(struct run, 1);
    *run = (struct run){.grader = grader,
                        .out = path_typed(class_settings.out),
                        .rows = json_array(),
                        .notes = json_array()};
    run->lessons = course_choose(grader->course, assignment, lessons, &run->assignment, error);
    run->style = run->lessons ? file_read("grader/class/pages.css", error) : NULL;
    if (!run->style || !run_check_place(run, error) || !run_check_apart(run, from, error) ||
        !read_due(run, error) || !open_sheet(run, assignment || lessons, error))
        return NULL;
    for (guint i = 0; i < run->lessons->len; i++)
        if (!grader_visible(grader, run->lessons->pdata[i], error))
            return NULL;
    return g_steal_pointer(&run);
}

void run_free(struct run *run)
{
    g_clear_pointer(&run->lessons, g_ptr_array_unref);
    g_clear_pointer(&run->sheet, sheet_free);
    g_clear_pointer(&run->due, g_date_time_unref);
    g_free(run->out);
    g_free(run->style);
    json_decref(run->rows);
    json_decref(run->notes);
    g_free(run);
}
