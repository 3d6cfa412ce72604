/* One draw, and then many: how often each token was picked, beside its probability. */
#include "drawing.h"

void draw_lesson(struct drawing *drawing)
{
    const char *one = "one draw of five-words";
    const char *many = "1,000 draws of five-words";
    double u = drawing_number(drawing, (struct source){one, "u"}, 0);
    drawing_fan(drawing, (struct fan){
                             .caption = drawing_format(drawing, "(one draw: u = %.4f)", u),
                             .probs = {one, "probs"},
                             .chosen = {one, "return"},
                             .most = 8,
                         });
    drawing_fan(drawing, (struct fan){
                             .caption = "(1,000 draws)",
                             .probs = {many, "probs"},
                             .note = {many, "counts"},
                             .format = "drawn %.0f times",
                             .most = 8,
                         });
}
