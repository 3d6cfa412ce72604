/* explore, generate, tree and list, without a server. */
#include "shell.h"

TEST(help_and_wrong_calls)
{
    expect(0, "nextok --help", "generate");
    expect(0, "nextok --version", "nextok 0.");
    expect(0, "nextok help record", "--import FILE");
    expect(0, "nextok tree -h", "--depth N");
    expect(2, "nextok", "Usage:");
    expect(2, "nextok paint", "\"paint\" is not a command");
    expect(2, "nextok explore", "name a data set");
    expect(2, "nextok explore parcel --beams 2", "explore has no option --beams");
    expect(2, "nextok explore parcel --temp", "--temp needs a value");
    expect(2, "nextok explore parcel --temp 0,7", "a number such as 0.5");
    expect(2, "nextok explore parcel --temp -1", "temperature");
    expect(2, "nextok explore parcel --top-p 90", "from 0 to 1");
    expect(2, "nextok explore parcel --top-k 1.5", "whole number");
    expect(2, "nextok generate story --seed -5", "--seed needs");
    expect(2, "nextok generate story --length-penalty 2", "add --beams");
    expect(2, "nextok explore parcle", "no data set \"parcle\"");
    expect(2, "nextok explore parcel -p hello", "has its own prompt");
    expect(2, "nextok explore parcel -m gemma", "or a server");
    expect(2, "nextok explore support-messages", "predict no next token");
    expect(1, "nextok explore absent.json", "absent.json: No such file");
}
END_TEST

TEST(the_man_page_has_every_option)
{
    expect(0,
           "for c in explore generate tree record list; do nextok $c --help; done |"
           "sed -n 's/^ .... --\\([a-z-]*\\).*/\\1/p' > options; sed 's/\\\\-/-/g' "
           "\"$ROOT/" BUILD "/man/nextok.1\" > page;"
           "while read -r o; do grep -q -e \"--$o\" page || { echo no $o; exit 1; }; done < "
           "options; cat options",
           "top-k");
}
END_TEST

TEST(explore_shows_each_stage)
{
    expect(0,
           "nextok explore parcel --temp 2 --top-p 0.9 | tr -s ' ' | sed 's/ [█▏▎▍▌▋▊▉][^ ]*//g'",
           "␣refund -0.09 91.7% 54.2% 59.5%\n");
    expect(0, "nextok explore parcel", "cover 99.5% of the probability");
    expect(0, "nextok explore eight-words --temperature=2 | tr -s ' '", "entropy, bits 2.29 2.73");
    expect(0, "nextok explore five-words --top_p 0.9 --json", "\"name\": \"top-p\", \"kept\": 3");
    expect(0, "nextok explore five-words --top-k 4 --json", "0.0], \"cut_by\": \"top-k\"}]}");
    expect(0, "nextok explore sure --rows 1", "(49151 more)");
    expect(0, "nextok explore grammar --after on --after the --top-p .9 --json", "\"kept\": 4");
    expect(0, "nextok explore parcel -l ' refund=-inf' --rows 1", "␣full");
    expect(0, "nextok explore five-words -l moon+9 --rows 1", "moon");
    expect(2, "nextok explore parcel -l refund=1", "with a space in front");
    expect(2, "nextok explore parcel -l refund", "a token and a number");
}
END_TEST

TEST(numbers_are_read_as_people_type_them)
{
    expect(0,
           "nextok explore -1 2 -inf > a && nextok explore '[-1, 2, -inf]' > b && cmp a b &&"
           "nextok explore -- -1,2,-inf | cmp a && cat a",
           "95.3%");
    expect(0, "nextok explore --probs mat=.5 rug=.3 sofa=.15 moon=.05 --top-p .6 --json",
           "\"kept\": 2");
    expect(0, "nextok explore \"$ROOT\"/data/logits/sure-*.npy --rows 1", "(49151 more)");
    expect(0, "nextok explore \"$(printf 'a\\033c')=1\" b=0", "a\\u001Bc");
    expect(0,
           "nextok explore 2 -1 -Inf > a && for form in 'tensor([[ 2., -1., -inf]], grad_fn=<A>)' "
           "'array([2, -1, -inf], dtype=float32)' '{2.0f, -1.0F, -INFINITY}' '2 −1 −inf'; do "
           "nextok explore \"$form\" | cmp a || exit 1; done; cat a",
           "95.3%");
    expect(0, "nextok explore ' ice cream=2' ',=1' --json", "\" ice cream\"");
    expect(0, "nextok explore --probs 60% 40% -l 0=-inf --top-k -1 --rows 1", "[1]");
    expect(0, "nextok explore 0 -200 --temp 100 --json", "\"cut_by\": null}]}");
    expect(2, "nextok explore 60% 40%", "add --probs");
    expect(2, "nextok explore '[[1, 2], [3, 4]]'", "several rows");
    expect(2, "touch logits.npz && nextok explore logits.npz", "nor a .npy file");
    expect(2, "nextok explore 2,5 1,5", "ambiguous");
    expect(2, "nextok explore 1 two", "\"two\" is not a number");
    expect(1, "nextok explore 1 nan", "token 1 has nan");
    expect(1, "nextok explore -inf -inf", "no token has any probability");
    expect(1, "nextok explore --probs .7 .7", "add up to 1.4");
}
END_TEST

TEST(generate_writes_the_texts_of_the_course)
{
    expect(0, "nextok generate two-steps --temp 0", "a dog\n[2 tokens; the recording ends here]");
    expect(0, "nextok generate two-steps --beams 2", "the dog\n");
    expect(0, "nextok generate two-steps --beams 2 --trace", "dropped  a cat");
    expect(0, "nextok generate two-steps --beams 2 --trace --json", "\"text\": \" the dog\"");
    expect(0, "nextok generate grammar --temp 0 -n 14 --frequency-penalty 3",
           "the cat sat on the mat . bird dog in park ran roof rug slept\n");
    expect(0, "nextok generate grammar --temp 0 -n 7 --frequency-penalty 3 --repeat-last-n 0",
           "mat . the\n");
    expect(0, "nextok generate grammar --temp 0 --stop 'he m'",
           "sat on t\n[5 tokens; a stop string matched]");
    expect(0, "nextok generate opening --temp 0 --trace | tr -s ' '",
           " 3 ␣there 46.0% 100% 1 88.0%");
    expect(0, "nextok generate two-steps --seed 0 --trace",
           "the              40.0%   40.0%     3     100%  a 50.0%, one 10.0%");
    expect(0, "nextok generate parcel-path --temp 0 --trace --json", "\"reason\": \"exhausted\"");
    expect(2, "nextok generate two-steps --beams 2 --top-k 1", "no sampling options");
}
END_TEST

TEST(runs_differ_and_each_says_its_seed)
{
    expect(0,
           "nextok generate grammar --temp 5 > a 2> said && nextok generate grammar --temp 5 > b "
           "&& ! cmp -s a b &&"
           "nextok generate grammar --temp 5 -s $(sed 's/.*seed //; s/]//' said) | cmp a",
           "seed");
}
END_TEST

TEST(every_walk_through_the_story_gets_somewhere)
{
    expect(0,
           "for s in 1 2 3 4 5 6 7 8 9 10; do nextok generate story -s $s; done 2>/dev/null |"
           "sort -u | grep -c '[.!]\"*$' | awk '$1 >= 7 { print \"varied\" }'",
           "varied");
}
END_TEST

TEST(trees_in_each_format)
{
    expect(0, "nextok tree parcel --top-k 2", "dashed: cut");
    expect(0, "nextok tree five-words --width 2 --json", "\"text\": \"3 more\", \"prob\": 0.256");
    expect(0, "nextok tree two-steps --all --json | grep -o dog | wc -l", "3\n");
    expect(0, "nextok tree two-steps --seed 0 --json", "\"the\", \"prob\": 0.4, \"chosen\": true");
    expect(0, "nextok tree two-steps --beams 2 -o 'a b.SVG' && cat 'a b.SVG'", "path 36.0%");
    expect(0, "nextok tree opening -o a.png && head -c 4 a.png", "PNG");
    expect(0, "echo mine > a.dot && nextok tree opening -o a.dot && cat a.dot.1.bak", "mine");
    expect(0, "nextok tree opening -o a.dot && test ! -e a.dot.2.bak", "");
    expect(0,
           "echo mine > b && chmod 600 b && ln -s absent b.1.bak && "
           "nextok tree opening --format dot -o b && ls -l b.2.bak",
           "-rw-------");
    expect(0, "nextok tree opening -o /dev/stdout --format dot", "digraph");
    expect(2, "nextok tree opening -o a.pdf", "dot, svg or png");
    expect(2, "nextok tree grammar --all --depth 50", "over 2000 nodes");
    expect(1, "nextok tree opening -o absent/a.dot", "cannot write absent/a.dot");
    expect(1, "nextok tree parcel --after ' refund'", "the recording ends here");
    expect(1, "n=$(command -v nextok); PATH=. \"$n\" tree opening --format svg", "graphviz");
}
END_TEST

TEST(data_sets_are_found_and_listed)
{
    expect(0, "nextok list | tr -s ' '", "parcel distribution fitted 20 The parcel");
    expect(
        0,
        "mkdir -p bin share/nextok && cp \"$(command -v nextok)\" bin && ln -s bin/nextok link &&"
        "cp \"$ROOT/data/colis.json\" share/nextok/mine.json && ./link list --json",
        "\"sets\": [{\"name\": \"mine\"");
    expect(1, "echo '{' > bad.json; NEXTOK_DATA=. nextok list", "./bad.json:2:");
    expect(1, "mkdir odd && : > \"odd/$(printf '\\342\\200\\256').json\" && nextok list --data odd",
           "odd/\\u202E.json");
    expect(1, "nextok list --data absent", "--data");
}
END_TEST

FIXTURE(enter_folder, leave_folder)
