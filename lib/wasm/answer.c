#include "answer.h"

#include "../support/text.h"

#include <math.h>
#include <stdlib.h>

static nt_text answer;
static bool needs_comma;

static void member(const char *key)
{
    if (needs_comma)
        nt_text_add(&answer, ",");
    if (key) {
        nt_text_add(&answer, "\"");
        nt_text_add(&answer, key);
        nt_text_add(&answer, "\":");
    }
    needs_comma = true;
}

static void open_bracket(const char *key, const char *bracket)
{
    member(key);
    nt_text_add(&answer, bracket);
    needs_comma = false;
}

static void close_bracket(const char *bracket)
{
    nt_text_add(&answer, bracket);
    needs_comma = true;
}

void answer_begin(void)
{
    free(answer.bytes);
    answer = (nt_text){0};
    needs_comma = false;
    answer_object(NULL);
}

void answer_number(const char *key, double value)
{
    member(key);
    if (isfinite(value))
        nt_text_format(&answer, "%.13g", value);
    else
        nt_text_add(&answer, "null");
}

void answer_count(const char *key, size_t count)
{
    member(key);
    nt_text_format(&answer, "%zu", count);
}

void answer_word(const char *key, const char *word)
{
    member(key);
    nt_text_format(&answer, "\"%s\"", word);
}

void answer_list(const char *key)
{
    open_bracket(key, "[");
}

void answer_list_end(void)
{
    close_bracket("]");
}

void answer_object(const char *key)
{
    open_bracket(key, "{");
}

void answer_object_end(void)
{
    close_bracket("}");
}

const char *answer_end(nt_status status)
{
    if (status != NT_OK) {
        answer_begin();
        answer_word("error", nt_status_text(status));
    }
    answer_object_end();
    return answer.failed ? "{\"error\":\"out of memory\"}" : answer.bytes;
}
