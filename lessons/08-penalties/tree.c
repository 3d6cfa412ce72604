/* The counting model at its start, and what each kind of penalty does to its favourite word. */
#include "drawing.h"

#include <math.h>

static const char *const model = "the counting model at the start";

/* Add a caption with the score before and after a penalty. */
static void add_penalty(struct drawing *drawing, size_t word, const char *caption,
                        struct source before)
{
    double after = drawing_number(drawing, (struct source){before.test, "return"}, 0);
    const char *result = isnan(after) ? "?" : drawing_format(drawing, "%.4f", after);
    drawing_add(drawing,
                (nt_node){.parent = word,
                          .text = caption,
                          .prob = NAN,
                          .note = drawing_format(drawing, "%.4f becomes %s",
                                                 drawing_number(drawing, before, 0), result),
                          .flags = NT_NODE_PLAIN});
}

void draw_lesson(struct drawing *drawing)
{
    struct source counts = {model, "counts"}, probs = {model, "probs"};
    size_t n = drawing_count(drawing, counts);
    size_t root = drawing_add(drawing, (nt_node){.parent = NT_TREE_ROOT,
                                                 .text = drawing_prompt(drawing, model),
                                                 .prob = NAN,
                                                 .note = "smoothed counts"});
    size_t favourite = root, unseen = 0;
    double most = 0, unseen_mass = 0;
    for (size_t i = 0; i < n; i++) {
        double count = drawing_number(drawing, counts, i);
        if (count == 0) {
            unseen++;
            unseen_mass += drawing_number(drawing, probs, i);
            continue;
        }
        size_t word = drawing_add(
            drawing, (nt_node){.parent = root,
                               .text = drawing_name(drawing, model, "tokens", i),
                               .prob = drawing_number(drawing, probs, i),
                               .note = drawing_format(drawing, "seen %.0f times", count)});
        if (count > most) {
            most = count;
            favourite = word;
        }
    }
    if (unseen > 0)
        drawing_add(drawing, (nt_node){.parent = root,
                                       .text = drawing_format(drawing, "%zu never seen", unseen),
                                       .prob = unseen_mass,
                                       .flags = NT_NODE_LEFTOVER | NT_NODE_PLAIN});

    add_penalty(drawing, favourite, "written once, frequency 1",
                (struct source){"the favourite, written once, at frequency 1", "logprob"});
    add_penalty(drawing, favourite, "written 3 times, frequency 1",
                (struct source){"the favourite, written 3 times, at frequency 1", "logprob"});
    add_penalty(drawing, favourite, "written 3 times, presence 1",
                (struct source){"the favourite, written 3 times, at presence 1", "logprob"});
    add_penalty(drawing, favourite, "written 3 times, factor 1.5",
                (struct source){"the favourite, written 3 times, at factor 1.5", "logit"});
}
