/* --choices and --json-only. */
#include "../../tests/tiny_model.h"
#include "../../tests/tiny_tokenizer.h"
#include "shell.h"

FIXTURE(enter_folder, leave_folder)

#define TYPED "nextok generate mat=3 sofa=2 a,b=1 "
#define TINY "nextok generate --weights tiny --threads 1 -p Hi "

static void write_model(void)
{
    tiny_model model = tiny_model_usual();
    ck_assert(tiny_model_write(&model, "tiny") && tiny_tokenizer_write("tiny"));
}

TEST(a_choice_is_printed_alone)
{
    expect(0, "test \"$(" TYPED "-p The --choices 'rug , sofa')\" = sofa", "the text is whole");
    expect(0, "test \"$(" TYPED "--choices rug --choices 'a\\,b' --beams 2)\" = a,b",
           "the best of 1");
    expect(0, "nextok generate parcel --choices partial,discount --temp 0", "discount\n[1 token");
    expect(0, "nextok generate parcel --choices partial --json", "\"text\": \"partial\"");
    expect(1, TYPED "--choices rug", "none of the model's next tokens fits");
}

TEST(a_random_model_writes_only_choices)
{
    write_model();
    expect(0,
           "for seed in 1 2 3 4 5 6 7 8; do " TINY
           "--choices 'yes,no thanks,oui' --temp 9 -s $seed; done | "
           "sort -u > seen; ! grep -vxE 'yes|no thanks|oui' seen && test $(wc -l < seen) -gt 1",
           "");
    expect(0, TINY "--choices yes --chat --beams 3 --json", "\"text\": \"yes\"");
}

TEST(json_is_whole_or_is_said_to_be_cut_off)
{
    write_model();
    expect(0,
           TINY "--json-only --temp 0 --logit-bias '[=90' --logit-bias ']=99' --logit-bias "
                "'<end>=200' --json",
           "\"text\": \"[]\"");
    expect(1, TINY "--json-only --temp 0 --logit-bias '[=90' -n 3",
           "[[[\n[3 tokens; the limit on tokens cut");
    expect(1, TINY "--choices 'no thanks' --beams 2 -n 1", "not one of the choices");
    expect(0, TINY "--choices 'no thanks' -n 1 --json", "\"reason\": \"length\"");
}

TEST(wrong_calls)
{
    expect(2, TYPED "--choices mat --json-only", "not both");
    expect(2, TYPED "--choices mat, ", "an empty choice");
    expect(2, TYPED "--json-only --stop x", "leave out --stop");
    expect(2, TYPED "--choices mat --min-tokens 3", "leave out --min-tokens");
    expect(2, TYPED "--json-only --beams 2 --min-tokens 3", "leave out --min-tokens");
}
