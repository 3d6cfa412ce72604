/* The same p on two distributions, and min-p for comparison. */
#include "drawing.h"

static void draw_cut(struct drawing *drawing, const char *test, const char *caption, size_t most)
{
    drawing_fan(drawing, (struct fan){
                             .caption = caption,
                             .probs = {test, "probs"},
                             .keep = {test, "keep"},
                             .most = most,
                         });
}

void draw_lesson(struct drawing *drawing)
{
    draw_cut(drawing, "five-words at p = 0.9", "(top-p 0.9)", 8);
    draw_cut(drawing, "five-words at ratio 0.1", "(min-p 0.1)", 8);
    draw_cut(drawing, "the parcel data at p = 0.9", "(top-p 0.9)", 3);
}
