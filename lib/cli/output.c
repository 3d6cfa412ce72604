#include "output.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

void die(int code, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    nt_text line = {0};
    nt_text_add_prose(&line, message);
    fflush(stdout);
    progress("", 0, 0);
    fprintf(stderr, "nextok: %s\n", line.bytes ? line.bytes : "out of memory");
    free(line.bytes);
    exit(code);
}

void check(nt_status status, const nt_error *error)
{
    if (status != NT_OK)
        die(status == NT_INVALID ? EXIT_USAGE : EXIT_FAILURE, "%s",
            error ? error->message : nt_status_text(status));
}

void *need(void *memory)
{
    if (!memory)
        die(EXIT_FAILURE, "out of memory");
    return memory;
}

char *text_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = need(malloc(size));
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

bool has_ending(const char *text, const char *ending)
{
    size_t length = strlen(text), tail = strlen(ending);
    return length >= tail && strcasecmp(text + length - tail, ending) == 0;
}

char *shown_token(const char *token)
{
    nt_text text = {0};
    nt_text_add_token(&text, token);
    return need(nt_text_take(&text));
}

char *shown_percent(double prob)
{
    nt_text text = {0};
    nt_text_add_percent(&text, prob);
    return need(nt_text_take(&text));
}

int columns_of(const char *text)
{
    int columns = 0;
    uint32_t code;
    for (size_t length; (length = nt_utf8_next(text, &code)) > 0; text += length) {
        int width = wcwidth((wchar_t)code);
        columns += width < 0 ? 1 : width;
    }
    return columns;
}

void print_padded(char *text, int width)
{
    int padding = abs(width) > columns_of(text) ? abs(width) - columns_of(text) : 0;
    printf("%*s%s%*s", width > 0 ? padding : 0, "", text, width < 0 ? padding : 0, "");
    free(text);
}

char *shown_prose(const char *prose)
{
    nt_text text = {0};
    nt_text_add_prose(&text, prose);
    return need(nt_text_take(&text));
}

void print_prose(const char *text)
{
    print_padded(shown_prose(text), 0);
}

void print_json(json_t *value)
{
    json_dumpf(need(value), stdout, JSON_REAL_PRECISION(10));
    putchar('\n');
    json_decref(value);
}

json_t *json_figure(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_prose(const char *text)
{
    json_t *value = json_string(text);
    if (value)
        return value;
    char *shown = shown_prose(text);
    value = json_string(shown);
    free(shown);
    return value;
}

void progress(const char *what, size_t done, size_t total)
{
    static time_t last;
    static bool is_showing;
    time_t now = time(NULL);
    bool is_terminal = isatty(STDERR_FILENO);
    if (!last)
        last = now;
    if (done == total) {
        if (is_showing)
            fputs("\r\033[K", stderr);
        is_showing = false;
    } else if (now - last >= (is_terminal ? 1 : 10)) {
        fprintf(stderr, "%s%s %zu", is_terminal ? "\r" : "", what, done);
        if (total != ALL)
            fprintf(stderr, " of %zu", total);
        fputs(is_terminal ? "" : "\n", stderr);
        is_showing = is_terminal;
        last = now;
    }
}
