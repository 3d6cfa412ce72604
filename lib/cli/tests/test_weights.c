/* The commands with --weights, on the tiny model. */
#include "../../tests/tiny_model.h"
#include "../../tests/tiny_tokenizer.h"
#include "shell.h"

static void begin(void)
{
    enter_folder();
    tiny_model model = tiny_model_usual();
    ck_assert(tiny_model_write(&model, "a tiny") && tiny_tokenizer_write("a tiny"));
}

FIXTURE(begin, leave_folder)

#define TINY " --weights 'a tiny' --threads 1"

TEST(wrong_calls)
{
    expect(2, "nextok explore" TINY, "needs --prompt");
    expect(2, "nextok explore parcel" TINY, "either \"parcel\" or --weights");
    expect(2, "nextok explore -p Hi -m gemma" TINY, "leave out --server");
    expect(2, "nextok explore -p Hi --n-probs 5" TINY, "--top-k");
    expect(2, "nextok generate -p Hi --chat", "add --weights");
    expect(2, "nextok generate -p Hi -w smol", "neither a folder nor a model's name");
    expect(2, "nextok generate -p Hi -w 'a tiny/config.json'", "is a file");
    expect(1, "nextok generate -p Hi -w .", "config.json");
    expect(2, "nextok generate -p \"$(printf 'caf\\351')\"" TINY, "not UTF-8 at byte 4");
    expect(2, "nextok generate -p $(printf %0300d 0)" TINY, "the prompt has 300 tokens");
}

TEST(a_model_that_is_not_here)
{
    expect(1, "nextok explore -p Hi -w smollm2-135m", "(271 MB), type: nextok fetch smollm2-135m");
    expect(2, "nextok fetch gpt", "smollm2-135m, smollm2-360m");
    expect(2, "nextok fetch", "HF_ENDPOINT must begin");
}

TEST(explore_shows_the_whole_vocabulary)
{
    expect(0, "nextok explore -p 'The cat' --rows 3" TINY, "(317 more)");
    expect(0, "nextok explore -p 'The cat' --json" TINY, "\"source\": \"a tiny (local)\"");
    expect(0, "nextok explore -p 'The cat' --logit-bias '[7]=99' --rows 1 --json" TINY,
           "\"id\": 7,");
    expect(0, "nextok explore -p Hi --chat --logit-bias '<|im_end|>=99' --rows 1" TINY, "\n<end> ");
    /* --after is cut into tokens, and a few rows are the first of all. */
    expect(0,
           "nextok explore -p 'The cat sat on' --rows all" TINY " | head -14 > a; "
           "nextok explore -p The --after ' cat sat' --after ' on'" TINY " | head -14 > b; "
           "for f in a b; do awk '{ print $1, $2 }' $f > $f.rows; done; cmp a.rows b.rows",
           "");
}

/* Make 7 the chief end token in place of <|im_end|>, and list 8 and 9 as ends too. */
#define MORE_ENDS                                                                            \
    "sed -i.old 's/\"eos_token_id\": *2/\"eos_token_id\": [8, 7]/' 'a tiny/config.json' && " \
    "echo '{\"eos_token_id\": 9}' > 'a tiny/generation_config.json'"

TEST(every_end_token_of_the_publisher_ends_the_text)
{
    expect(0, MORE_ENDS " && nextok explore -p Hi --logit-bias '[7]=99' --rows 1" TINY, "\n<end> ");
    expect(0,
           "for id in 2 7 8 9; do nextok generate -p Hi --chat --logit-bias \"[$id]=99\"" TINY
           "; done 2>&1 | grep -c '1 token; the model wrote its end token'",
           "4\n");
    expect(0, "nextok generate -p Hi --choices yes --logit-bias '[9]=99'" TINY, "yes\n");
    expect(0, "nextok explore -p Hi --min-tokens 1 --rows all" TINY " | grep -c ' cut$'", "4\n");
    expect(1,
           "echo '{\"eos_token_id\": [999, 2]}' > 'a tiny/generation_config.json' && "
           "nextok explore -p Hi" TINY,
           "generation_config.json: eos_token_id is 999");
}

TEST(phrases_are_cut_by_the_tokenizer)
{
    expect(0, "nextok explore -p 'The cat' --ban ' cat sat' --rows all" TINY " | grep '^␣sat '",
           "cut");
    expect(0, "nextok generate -p Hi --temp 0 -n 9 --reasoning-start Hi --reasoning-budget 1" TINY,
           "</think>");
}

TEST(generate_and_tree)
{
    expect(0, "nextok generate -p 'The cat' -n 5 --temp 0" TINY, "[5 tokens; the limit");
    expect(0, "nextok generate -p $(printf %0253d 0) --logit-bias '<end>=-inf'" TINY,
           "[3 tokens; the model's context is full");
    expect(0,
           "nextok generate -p Question --chat --temp 0 -n 2 --logit-bias ' cat=99'" TINY
           " 2>/dev/null | grep -x ' cat cat'",
           "");
    expect(0,
           "nextok generate -p Hi -n 6 --temp 0 2>/dev/null" TINY " > a; "
           "nextok generate -p Hi -n 6 --beams 1 2>/dev/null" TINY " | cmp - a",
           "");
    expect(0, "nextok generate -p Hi -n 2 --top-k 7 --trace --json" TINY, "\"kept\": 7,");
    expect(0, "nextok tree -p Hi --depth 2" TINY, "317 more");
    expect(0, "nextok tree -p Hi --beams 3 --json" TINY, "\"cut\": true");
}

TEST(a_recording_replays_as_the_model_runs)
{
    expect(0,
           "nextok record -p 'The cat' --kind tree --paths 4 --depth 5 -o t.json" TINY " && "
           "nextok generate t.json --temp 0 2>/dev/null > a && "
           "nextok generate -p 'The cat' -n 5 --temp 0 2>/dev/null" TINY " | cmp - a",
           "Wrote t.json");
    expect(0, "nextok record -p Hi --n-probs 4 -o d.json" TINY, "4 tokens, which cover");
    expect(0, "nextok record -p Hi --n-probs all -o v.json" TINY " && nextok explore v.json",
           "(310 more)");
    expect(0, "nextok record -p Hi --system S" TINY,
           "\"<|im_start|>system\\nS<|im_end|>\\n<|im_start|>user\\nHi<|im_end|>");
    expect(
        0,
        "echo '{\"prompt\": \"{text}:\", \"items\": [{\"text\": \"a\", \"label\": \"b\"}]}' > c; "
        "nextok record --classify c" TINY,
        "{\"text\": \"a\", \"label\": \"b\", \"answer\": ");
}
