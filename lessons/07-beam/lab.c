/* Lab 07: a whole beam search beside greedy's path. The search itself is in lab_beams.h. */
#include "lab_beams.h"

static void print_beams(const struct search *search)
{
    for (size_t b = 0; b < search->beams; b++) {
        const struct path *beam = &search->live[b];
        if (beam->text->written > DRAWN_DEPTH)
            return;
        printf("%-8s%9.4f ", b == 0 ? lab_format("step %zu", beam->text->written) : "",
               beam->score);
        lab_stream_column(beam->text, 16);
        printf("\n");
    }
}

static void print_result(const char *name, struct path path, double alpha)
{
    printf("%-9s%9.4f %7zu %8.4f ", name, path.score, path.text->written,
           length_normalized(path.score, path.text->written, alpha));
    lab_stream_column(path.text, 32);
    printf("%s\n", path.text->ended ? NT_END_TEXT : "");
}

int main(void)
{
    struct lab_model *model = lab_model("story");
    const char *prompt = lab_string("PROMPT", NULL);
    bool chat = lab_switch("CHAT", false);
    size_t width = lab_count("BEAMS", 3, 1, MOST_BEAMS);
    size_t tokens = lab_count("TOKENS", 8, 1, 2000);
    double alpha = lab_number("ALPHA", 1, 0, 10);
    if (chat)
        lab_needs_real_model("CHAT");
    lab_needs("beam_step length_normalized");
    lab_start();

    struct lab_text *start = (chat ? lab_chat : lab_text)(model, prompt, tokens);
    printf("%s…\n\n", start->prompt);
    struct path greedy = beam_search(model, start, 1, alpha, NULL);
    struct path best = beam_search(model, start, width, alpha, print_beams);

    printf("\n           logprob  tokens    score\n");
    print_result("greedy", greedy, alpha);
    print_result(lab_format("width %zu", width), best, alpha);
    if (strcmp(best.text->string, greedy.text->string) == 0)
        printf("\nThe search found greedy's own text.\n");
    else
        printf("\nThe search's text is %.3g times as likely as greedy's.\n",
               exp(best.score - greedy.score));
    return 0;
}
