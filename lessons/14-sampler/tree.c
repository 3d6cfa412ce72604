/* What the whole pipeline leaves of five-words and which one it draws, then the fast top-p. */
#include "drawing.h"

#include <math.h>

static void draw_pipeline(struct drawing *drawing)
{
    const char *test = "five-words through every stage";
    struct source probs = {test, "probs"};
    size_t n = drawing_count(drawing, probs);
    size_t chosen = drawing_index(drawing, (struct source){test, "return"}, 0, n);
    const char *caption = drawing_format(drawing, "(after every stage; u = %g)",
                                         drawing_number(drawing, (struct source){test, "u"}, 0));
    size_t root = drawing_add(drawing, (nt_node){.parent = NT_TREE_ROOT,
                                                 .text = drawing_prompt(drawing, test),
                                                 .prob = NAN,
                                                 .note = caption,
                                                 .flags = NT_NODE_PLAIN});
    for (size_t i = 0; i < n; i++) {
        double prob = drawing_number(drawing, probs, i);
        const char *note =
            drawing_format(drawing, "logit %g, written %g×",
                           drawing_number(drawing, (struct source){test, "logits"}, i),
                           drawing_number(drawing, (struct source){test, "times"}, i));
        unsigned flags = prob == 0 ? NT_NODE_CUT : 0;
        drawing_add(drawing, (nt_node){.parent = root,
                                       .text = drawing_name(drawing, test, "tokens", i),
                                       .prob = prob,
                                       .note = note,
                                       .flags = i == chosen ? NT_NODE_CHOSEN : flags});
    }
}

void draw_lesson(struct drawing *drawing)
{
    const char *test = "eight-words at p = 0.8";
    draw_pipeline(drawing);
    drawing_fan(drawing, (struct fan){
                             .caption = "(fast top-p 0.8)",
                             .probs = {test, "probs"},
                             .keep = {test, "keep"},
                             .most = 10,
                         });
}
