/* The data set eight-words after the cut, and again after the survivors have been renormalised. */
#include "drawing.h"

void draw_lesson(struct drawing *drawing)
{
    const char *cut = "eight-words with k = 3";
    const char *shared = "the best three of eight-words";
    drawing_fan(drawing, (struct fan){
                             .caption = "(cut with k = 3)",
                             .probs = {cut, "probs"},
                             .keep = {cut, "keep"},
                             .most = 10,
                         });
    drawing_fan(drawing, (struct fan){
                             .caption = "(then renormalised)",
                             .probs = {shared, "probs"},
                             .most = 3,
                         });
}
