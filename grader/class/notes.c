#include "class/notes.h"

static DEFINE_SCHEMA(note_schema, struct note, {"about", TEXT_AT(struct note, about)},
                     {"text", TEXT_AT(struct note, text)});

G_GNUC_PRINTF(4, 0)
static void insert(GPtrArray *notes, bool conflict, const char *about, const char *format,
                   va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    struct note *note = record_new(&note_schema);
    record_set(&note->about, about);
    record_set(&note->text, text);
    note->conflict = conflict;
    guint place = conflict ? 0 : notes->len;
    while (place < notes->len && ((const struct note *)notes->pdata[place])->conflict)
        place++;
    g_ptr_array_insert(notes, (int)place, note);
}

void note_add(GPtrArray *notes, const char *about, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    insert(notes, false, about, format, args);
    va_end(args);
}

void note_conflict(GPtrArray *notes, const char *about, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    insert(notes, true, about, format, args);
    va_end(args);
}
