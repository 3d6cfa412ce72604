#include "core/base/text.h"

#include "support/text.h"

#include <string.h>

GString *text_decode(const char *bytes, size_t size)
{
    g_autofree char *converted = NULL;
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)) {
        gsize written = 0;
        converted = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &written, NULL);
        if (converted) {
            bytes = converted;
            size = written;
        }
    }
    size_t start = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    GString *text = g_string_sized_new(size);
    while (start < size) {
        const char *carriage = memchr(bytes + start, '\r', size - start);
        size_t end = carriage ? (size_t)(carriage - bytes) : size;
        g_string_append_len(text, bytes + start, (gssize)(end - start));
        start = end + 1;
        if (carriage && (start == size || bytes[start] != '\n'))
            g_string_append_c(text, '\n');
    }
    return text;
}

GString *text_decode_file(GBytes *file)
{
    return text_decode(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
}

char *text_safe_bytes(const char *bytes, size_t size)
{
    g_autoptr(GString) terminated = g_string_new_len(bytes, (gssize)size);
    nt_text safe = {0};
    nt_text_add_output(&safe, terminated->str, size);
    if (safe.failed)
        g_error("out of memory");
    return safe.bytes;
}

char *text_safe(const char *text)
{
    return text_safe_bytes(text, strlen(text));
}

char *text_indent(const char *text, const char *prefix)
{
    GString *out = g_string_new(NULL);
    while (*text) {
        int length = (int)strcspn(text, "\n");
        g_string_append_printf(out, "%s%.*s\n", length ? prefix : "", length, text);
        text += length + (text[length] == '\n');
    }
    return g_string_free(out, FALSE);
}

char *text_head(const char *text, size_t lines, size_t width)
{
    GString *out = g_string_new(NULL);
    for (size_t line = 0; *text && line < lines; line++) {
        const char *end = text + strcspn(text, "\n");
        bool cut = (size_t)g_utf8_strlen(text, end - text) > width;
        const char *stop = cut ? g_utf8_offset_to_pointer(text, (glong)width) : end;
        g_string_append_printf(out, "%.*s%s\n", (int)(stop - text), text, cut ? "..." : "");
        text = end + (*end == '\n');
    }
    if (*text)
        g_string_append(out, "[the rest is cut]\n");
    return g_string_free(out, FALSE);
}

char *text_wrap(const char *text, size_t width)
{
    char *out = g_strdup(text);
    char *line = out;
    char *space = NULL;
    for (char *at = out; *at; at = g_utf8_next_char(at)) {
        if (*at == '\n') {
            line = at + 1;
            space = NULL;
        } else if (*at == ' ') {
            space = at;
        } else if (space && (size_t)g_utf8_pointer_to_offset(line, at) >= width) {
            *space = '\n';
            line = space + 1;
            space = NULL;
        }
    }
    return out;
}

char *text_line(const char *text, int line)
{
    for (; text && line > 1; line--) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    return text && line == 1 ? g_strstrip(g_strndup(text, strcspn(text, "\n"))) : NULL;
}

char *text_replace(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

char *text_match(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

char *text_inert(const char *text)
{
    /* Also after a semicolon, a tab or a line's end, where some spreadsheets start a new cell. A
     * bullet on a later line is left alone if it calls nothing, since a mail merge shows the mark.
     */
    static const char start[] = "(\\A(?=[\\s\"]*[-=+@])|[;\\t](?=[\\h\"]*[-=+@])|\\n(?=[\\h\"]*[-=+"
                                "@])(?!\\h*- (?!.*(?:\\||\\w\\())))";
    return strpbrk(text, "=+-@") ? text_replace(text, start, "\\1'") : g_strdup(text);
}

bool words_have(const GPtrArray *words, const char *word)
{
    return words && g_ptr_array_find_with_equal_func((GPtrArray *)words, word, g_str_equal, NULL);
}

char *words_join(const GPtrArray *words)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < words->len; i++)
        g_string_append_printf(text, "%s%s",
                               i == 0               ? ""
                               : i + 1 < words->len ? ", "
                                                    : " and ",
                               (const char *)words->pdata[i]);
    return g_string_free(text, FALSE);
}

bool words_are_near(const char *a, const char *b)
{
    while (*a && g_ascii_tolower(*a) == g_ascii_tolower(*b)) {
        a++;
        b++;
    }
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= 1;
    return g_ascii_strcasecmp(a + 1, b) == 0 || g_ascii_strcasecmp(a, b + 1) == 0 ||
           g_ascii_strcasecmp(a + 1, b + 1) == 0 ||
           (g_ascii_strncasecmp(a, b + 1, 1) == 0 && g_ascii_strncasecmp(a + 1, b, 1) == 0 &&
            g_ascii_strcasecmp(a + 2, b + 2) == 0);
}

void html_add(GString *html, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(html, text);
}

char *text_hash(const char *text)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

int compare_texts(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}
