/* Text that comes from people. Every returned string is the caller's, to release with g_free. */
#ifndef CORE_BASE_TEXT_H
#define CORE_BASE_TEXT_H

#include <glib.h>
#include <stdbool.h>

/* The text of a saved file, with LF line ends and no byte-order mark. A UTF-16 mark is honoured.
 * Other bytes pass through, so the result may be invalid UTF-8 or hold a NUL. */
GString *text_decode(const char *bytes, size_t size);
GString *text_decode_file(GBytes *file);

/* Valid UTF-8 that cannot steer a terminal: newlines and tabs stay, and other control characters
 * and invalid bytes are spelt out. */
char *text_safe(const char *text);
char *text_safe_bytes(const char *bytes, size_t size);

/* text with prefix before each line, and one newline at its end. */
char *text_indent(const char *text, const char *prefix);

/* The first lines of text, each cut to width characters, and a note if anything was left out. */
char *text_head(const char *text, size_t lines, size_t width);

/* text broken at spaces into lines of at most width characters. */
char *text_wrap(const char *text, size_t width);

/* Line number `line` of text, counted from 1, without the space around it; NULL if none. */
char *text_line(const char *text, int line);

/* text with every match of a Perl-style pattern replaced; \1 names a group. ^ and $ match at
 * each line. */
char *text_replace(const char *text, const char *pattern, const char *replacement);

/* The first group of the first match of such a pattern; NULL if there is no match. */
char *text_match(const char *text, const char *pattern);

/* text for a cell, with a ' before whatever a spreadsheet would take for a formula. */
char *text_inert(const char *text);

/* Whether a list of strings, which may be NULL, has this one. */
bool words_have(const GPtrArray *words, const char *word);

/* "a", "a and b", "a, b and c". */
char *words_join(const GPtrArray *words);

/* Whether two words are the same but for case, and at most one letter that is added, lost, changed
 * or swapped with the next. */
bool words_are_near(const char *a, const char *b);

/* Append markup. Every argument is escaped, so it stays text. */
void html_add(GString *html, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The SHA-256 of text, in hexadecimal. */
char *text_hash(const char *text);

/* Byte order, for sorting an array of strings. */
int compare_texts(const void *a, const void *b);

#endif
