/* Two paths, with the log-probability so far at each token, and how many paths there are. */
#include "drawing.h"

#include <math.h>

/* The case called "<path>, up to step 2" holds the path's first two steps. */
static void draw_path(struct drawing *drawing, const char *path, size_t most, const char *caption)
{
    nt_node root = {.parent = NT_TREE_ROOT, .prob = NAN, .note = caption};
    root.text = drawing_prompt(drawing, path);
    size_t parent = drawing_add(drawing, root);

    struct source probs = {path, "step_probs"};
    size_t steps = drawing_count(drawing, probs);
    for (size_t i = 0; i < steps && i < most; i++) {
        const char *test =
            i + 1 == steps ? path : drawing_format(drawing, "%s, up to step %zu", path, i + 1);
        double logprob = drawing_number(drawing, (struct source){test, "return"}, 0);
        nt_node node = {
            .parent = parent,
            .text = drawing_name(drawing, path, "tokens", i),
            .prob = drawing_number(drawing, probs, i),
            .note = isnan(logprob) ? "logprob ?" : drawing_format(drawing, "logprob %.2f", logprob),
            .flags = NT_NODE_CHOSEN,
        };
        parent = drawing_add(drawing, node);
    }
}

/* The root's caption: how many texts of this length the vocabulary of a case allows. */
static const char *continuations(struct drawing *drawing, const char *test)
{
    double steps = drawing_number(drawing, (struct source){test, "steps"}, 0);
    double vocab = drawing_number(drawing, (struct source){test, "vocab"}, 0);
    double power = drawing_number(drawing, (struct source){test, "return"}, 0);
    const char *exponent = isnan(power) ? "?" : drawing_format(drawing, "%.1f", power);
    return drawing_format(drawing, "(%.0f tokens would make 10^%s paths of %.0f)", vocab, exponent,
                          steps);
}

void draw_lesson(struct drawing *drawing)
{
    draw_path(drawing, "the opening", 4, continuations(drawing, "100,000 tokens over 4 steps"));
    draw_path(drawing, "parcel-path", 4, continuations(drawing, "262,144 tokens over 4 steps"));
}
