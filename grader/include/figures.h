/* What a lesson's figures.c may call, besides all of libnextok. `make tables` runs it to compute
 * the numbers, tables and pictures of the lesson's README. */
#ifndef FIGURES_H
#define FIGURES_H

#include <nextok/columns.h>
#include <nextok/tree.h>
#include <stdbool.h>
#include <stddef.h>

struct figures;

/* Each figures.c defines this. */
void make_figures(struct figures *figures);

/* Add to the text of a figure, which starts empty. Names are shared by the whole course. */
void figure(struct figures *figures, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Text made as by printf, such as a figure's name, which lasts until make_figures returns. */
const char *figure_format(struct figures *figures, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A token as Markdown that is safe in prose and in a table, with its spaces and newlines shown. */
const char *figure_token(struct figures *figures, const char *token);

/* The same without the backticks, for a line of a code block. */
const char *figure_code(struct figures *figures, const char *token);

/* Any text, such as a prompt, as one line of plain prose that is safe in Markdown. */
const char *figure_plain(struct figures *figures, const char *text);

/* A count as prose has it: "five", or "49,152". */
const char *figure_count(struct figures *figures, size_t count);

/* The text of a data set's built-in figure, such as "parcel:prompt". */
const char *figure_fact(struct figures *figures, const char *name);

/* A data set, which must be of this kind, and a model of one. Both last until make_figures
 * returns. */
const nt_data *figure_data(struct figures *figures, const char *name, nt_data_kind kind);
nt_model *figure_model(struct figures *figures, const nt_data *data);

/* A column of a distribution that must have from `least` to `most` possible tokens. */
const nt_column *figure_tokens(struct figures *figures, const char *name, const char *column,
                               size_t least, size_t most);

/* The most tokens of a toy, all of which a lesson lists. */
#define FIGURE_TOY 50

/* The slot that a grammar's model fills first, after its two starting words. */
size_t figure_first_slot(struct figures *figures, const char *name);

/* A column of a data set in data/, which lasts until make_figures returns. after is NULL, or tokens
 * ending with NULL. A set that cannot be read stops `make tables`. */
const nt_column *figure_column(struct figures *figures, const char *name, const char *column,
                               const char *const *after);

/* The probabilities that the library's sampler gives to n logits, in an array that lasts until
 * make_figures returns. NULL for params means the defaults. */
struct nt_params;
const double *figure_probs(struct figures *figures, const double *logits, size_t n,
                           const struct nt_params *params);

/* Stop `make tables` unless status is NT_OK. */
void figure_check(struct figures *figures, nt_status status);

/* Stop `make tables` unless a data set can make the lesson's point. The format says what the lesson
 * needs of it. A remark that is not the point should be worded to fit the data instead. */
void figure_need(struct figures *figures, const char *name, bool holds, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Stop `make tables` unless a statement that the lesson makes in words still holds. */
void figure_claim(struct figures *figures, int holds, const char *claim);

/* Draw a tree as an SVG file in the lesson's folder. */
void figure_tree(struct figures *figures, const char *file, const nt_tree *tree);

/* Horizontal bars: a row for each label, and a panel for each series, side by side. */
struct bars {
    const char *title;
    const char *const *labels;
    size_t rows;
    const char *format; /* printf format for one double; NULL shows probabilities as percentages */
    struct bar_series {
        const char *name;
        const double *values; /* not negative; 0 is drawn greyed */
    } series[4];              /* ends early at a NULL name */
};
void figure_bars(struct figures *figures, const char *file, const struct bars *bars);

#endif
