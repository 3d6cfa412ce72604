#include "class/tests/assignment.h"

#include "class/table.h"

void set_assignment(const char *more)
{
    assert_run(0, "printf '[assignment cut]\\ncolumn = Cut\\n%s\\n' >> lessons/course.ini", more);
}

void canvas_class(const char *rule)
{
    g_autofree char *more = g_strconcat("lessons = 05\\n", rule, NULL);
    set_assignment(more);
    write_text("work/roeann_1_11_top_p.c", right);
    write_text("work/roebo_LATE_2_12_top_p.c", right);
    write_text("work/leekim_3_13_top_p.c", right);
    write_text("work/leekim_4_14_top_p.c", right);
    write_text("sheet.csv", "Student,ID,SIS Login ID,Section,Cut (9)\nPoints Possible,,,,20\n"
                            "\"Roe, Ann\",1,ann@example.edu,A,\n\"Roe, Bo\",2,bo@example.edu,A,\n"
                            "\"Lee, Kim\",3,kim3,A,\n\"Lee, Kim\",4,kim4,A,\n\"Wu, Cy\",5,cy,A,\n");
}

void moodle_class(const char *const people[][4], size_t count)
{
    g_autoptr(GString) sheet = g_string_new("Identifier,Full name,Status,Group,Grade,Maximum grade,"
                                            "Last modified (submission)\n");
    for (size_t i = 0; i < count; i++) {
        const char *group = people[i][3];
        g_autofree char *path = g_strdup_printf("work/%s_%zu_assignsubmission_file/top_p.c",
                                                *group ? group : people[i][0], *group ? 90 : i + 1);
        write_text(path, right);
        assert_run(0, "touch -d 2027-06-01 '%s'", path);
        g_string_append_printf(sheet,
                               "Participant %zu,%s,\"Submitted for grading%s\",%s,,10.00,\"%s\"\n",
                               i + 1, people[i][0], people[i][1], group, people[i][2]);
    }
    write_text("sheet.csv", sheet->str);
}

const char *cell_in(const char *file, const char *who, const char *title)
{
    static GPtrArray *rows;
    g_autofree char *path = g_strconcat("out/", file, NULL);
    g_autofree char *text = read_text(path);
    g_clear_pointer(&rows, g_ptr_array_unref);
    rows = table_parse(text, strlen(text), ',');
    guint wanted = 0;
    while (wanted < table_width(rows, 0) && strcmp(table_text(rows, 0, wanted), title) != 0)
        wanted++;
    ck_assert_msg(wanted < table_width(rows, 0), "no column %s in:\n%s", title, text);
    for (guint row = 1; row < rows->len; row++)
        for (guint column = 0; column < table_width(rows, row); column++)
            if (strcmp(table_text(rows, row, column), who) == 0)
                return table_text(rows, row, wanted);
    return "no row";
}
