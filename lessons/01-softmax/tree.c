/* Two prompts, each with softmax on the edges and the greedy pick marked. */
#include "drawing.h"

void draw_lesson(struct drawing *drawing)
{
    drawing_fan(drawing, (struct fan){
                             .caption = "(five-words)",
                             .probs = {"five-words", "probs"},
                             .chosen = {"the best of five-words", "return"},
                             .note = {"five-words", "logits"},
                             .format = "logit %.1f",
                             .most = 8,
                         });
    drawing_fan(drawing, (struct fan){
                             .caption = "(parcel)",
                             .probs = {"the parcel data", "probs"},
                             .chosen = {"the best token for the parcel data", "return"},
                             .note = {"the parcel data", "logits"},
                             .format = "logit %.1f",
                             .most = 5,
                         });
}
