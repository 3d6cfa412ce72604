/* Two prompts at two temperatures each, with the entropy under the prompt. */
#include "drawing.h"

#include <math.h>

static void draw_at(struct drawing *drawing, const char *subject, const char *temperature)
{
    const char *test = drawing_format(drawing, "%s at T = %s", subject, temperature);
    const char *entropy_test = drawing_format(drawing, "entropy of %s", test);
    double bits = drawing_number(drawing, (struct source){entropy_test, "return"}, 0);
    const char *entropy = isnan(bits) ? "?" : drawing_format(drawing, "%.2f", bits);
    const char *caption = drawing_format(drawing, "(T = %s: %s bits)", temperature, entropy);
    drawing_fan(drawing, (struct fan){.caption = caption, .probs = {test, "probs"}, .most = 4});
}

void draw_lesson(struct drawing *drawing)
{
    draw_at(drawing, "the parcel data", "1");
    draw_at(drawing, "the parcel data", "2");
    draw_at(drawing, "the featured prompt", "0.5");
    draw_at(drawing, "the featured prompt", "1.5");
}
