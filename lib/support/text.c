#include "text.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Make room for `more` bytes and a terminator. */
static bool reserve(nt_text *text, size_t more)
{
    if (!text->failed && more >= text->capacity - text->length) {
        size_t capacity = 2 * text->capacity + more + 64;
        char *bytes = realloc(text->bytes, capacity);
        if (bytes) {
            text->bytes = bytes;
            text->capacity = capacity;
        }
        text->failed = !bytes;
    }
    return !text->failed;
}

void nt_text_add_bytes(nt_text *text, const char *bytes, size_t length)
{
    if (!reserve(text, length))
        return;
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void nt_text_add(nt_text *text, const char *string)
{
    nt_text_add_bytes(text, string, strlen(string));
}

void nt_text_format(nt_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0 || !reserve(text, (size_t)length))
        return;
    va_start(arguments, format);
    vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)length;
}

char *nt_text_take(nt_text *text)
{
    nt_text_add(text, "");
    char *bytes = text->bytes;
    if (text->failed) {
        free(bytes);
        bytes = NULL;
    }
    *text = (nt_text){0};
    return bytes;
}

char *nt_copy(const char *string)
{
    size_t size = strlen(string) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, string, size) : NULL;
}

size_t nt_utf8_next(const char *string, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 1, 0x80, 0x800, 0x10000};
    const unsigned char *s = (const unsigned char *)string;
    if ((s[0] & 0xC0) == 0x80 || s[0] > 0xF4)
        return 0;
    size_t length = s[0] < 0x80 ? 1 : s[0] < 0xE0 ? 2 : s[0] < 0xF0 ? 3 : 4;
    uint32_t value = length == 1 ? s[0] : s[0] & 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((s[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (s[i] & 0x3FU);
    }
    if (value < smallest[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    if (code)
        *code = value;
    return length;
}

/* Controls, and characters that reorder a line or that XML forbids. */
static bool is_unsafe(uint32_t code)
{
    return code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xFFFE || code == 0xFFFF;
}

/* Unusual spaces, and characters with no width. */
static bool is_blank(uint32_t code)
{
    return code == 0xA0 || code == 0xAD || (code >= 0x2000 && code <= 0x200F) || code == 0x202F ||
           (code >= 0x205F && code <= 0x2064) || code == 0x3000 || code == 0xFE0F || code == 0xFEFF;
}

enum style {
    TOKEN, /* also marks what is harmless but cannot be seen */
    PROSE,
    BYTES /* spells each byte, where the others spell the character */
};

/* string[size] is a zero byte. */
static void add_visibly(nt_text *text, const char *string, size_t size, enum style style)
{
    size_t start = strspn(string, " "), stop = size, added = 0;
    while (stop > start && string[stop - 1] == ' ')
        stop--;
    for (size_t at = 0; at < size;) {
        uint32_t code = 0;
        size_t length = nt_utf8_next(string + at, &code);
        bool is_layout = code == '\n' || code == '\t';
        bool is_outer_space = code == ' ' && (at < start || at >= stop);
        bool is_unseen = style == TOKEN && (is_layout || is_outer_space || is_blank(code));
        if (length > 0 && !is_unseen && (is_layout || !is_unsafe(code))) {
            at += length;
            continue;
        }
        nt_text_add_bytes(text, string + added, at - added);
        if (length == 0 || style == BYTES) {
            nt_text_format(text, style == BYTES ? "\\x%02x" : "\\x%02X", (unsigned char)string[at]);
            length = 1;
        } else if (is_outer_space) {
            nt_text_add(text, "␣");
        } else if (is_layout || code == '\r') {
            nt_text_add(text, code == '\n' ? "\\n" : code == '\t' ? "\\t" : "\\r");
        } else {
            nt_text_format(text, "\\u%04X", (unsigned)code);
        }
        added = at += length;
    }
    nt_text_add_bytes(text, string + added, size - added);
}

void nt_text_add_token(nt_text *text, const char *token)
{
    const char *shown = *token ? token : "(empty)";
    add_visibly(text, shown, strlen(shown), TOKEN);
}

void nt_text_add_prose(nt_text *text, const char *prose)
{
    add_visibly(text, prose, strlen(prose), PROSE);
}

void nt_text_add_output(nt_text *text, const char *bytes, size_t size)
{
    add_visibly(text, bytes, size, BYTES);
}

void nt_text_add_percent(nt_text *text, double prob)
{
    double percent = 100 * prob;
    if (!isfinite(percent))
        nt_text_add(text, isnan(percent) ? "NaN" : percent > 0 ? "infinite" : "-infinite");
    else if (prob == 0 || (prob >= 1 && prob < 1 + 1e-9))
        nt_text_add(text, prob == 0 ? "0%" : "100%");
    else if (prob < 0 || prob > 1)
        nt_text_format(text, "%.*g%%", prob > 1 && prob < 1.001 ? 10 : 4, percent);
    else if (percent < 0.001 || percent > 99.999)
        nt_text_add(text, percent < 1 ? "<0.001%" : ">99.999%");
    else {
        double margin = fmin(percent, 100 - percent);
        nt_text_format(text, "%.*f%%", margin > 0.095 ? 1 : margin > 0.0095 ? 2 : 3, percent);
    }
}
