/* Reading all that a run is given, before any time is spent. */
#include "class/run.h"

#include "class/adjustments.h"
#include "class/groups.h"
#include "class/match.h"
#include "core/base/files.h"
#include "core/verdict/page.h"

/* With a sheet the lessons must be named: a total over unassigned ones would be a wrong grade. */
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

static char *read_style(GError **error)
{
    g_autofree char *common = file_read(PAGE_STYLE_FILE, error);
    g_autofree char *own = common ? file_read("grader/class/pages.css", error) : NULL;
    return own ? g_strconcat(common, own, NULL) : NULL;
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
                        .rows = records_new(),

                        .notes = records_new()};
    run->lessons = course_choose(grader->course, assignment, lessons, &run->assignment, error);
    run->style = run->lessons ? read_style(error) : NULL;
    if (!run->style || !run_check_place(run, error) || !run_check_apart(run, from, error) ||
        !deadline_read(&run->deadline, run->assignment, class_settings.due, error) ||
        !open_sheet(run, assignment || lessons, error) || !groups_read(run, error))
        return NULL;
    run->adjustments = adjustments_read(run, error);
    if (!run->adjustments)
        return NULL;
    FOR_EACH (const struct lesson, lesson, run->lessons)
        if (!grader_visible(grader, lesson, error))
            return NULL;
    return g_steal_pointer(&run);
}

void run_free(struct run *run)
{
    g_clear_pointer(&run->lessons, g_ptr_array_unref);
    g_clear_pointer(&run->sheet, sheet_free);
    g_clear_pointer(&run->deadline.due, g_date_time_unref);
    g_clear_pointer(&run->adjustments, g_ptr_array_unref);
    g_clear_pointer(&run->listed, g_ptr_array_unref);
    g_clear_pointer(&run->groups, groups_free);
    g_free(run->out);
    g_free(run->style);
    g_free(run->token);
    g_ptr_array_unref(run->rows);
    g_ptr_array_unref(run->notes);
    g_free(run);
}
