#include "quiz/bank.h"

#include "quiz/chance.h"

DEFINE_SCHEMA(choice_schema, struct choice, {"text", TEXT_AT(struct choice, text)},
              {"why", TEXT_AT(struct choice, why)}, {"right", FLAG_AT(struct choice, right)});

DEFINE_SCHEMA(item_schema, struct item, {"stem", TEXT_AT(struct item, stem)},
              {"choices", RECORDS_AT(struct item, choices, choice_schema)});

DEFINE_SCHEMA(bank_schema, struct bank, {"name", TEXT_AT(struct bank, name)},
              {"title", TEXT_AT(struct bank, title)},
              {"shows_code", FLAG_AT(struct bank, shows_code)},
              {"draws", INT_AT(struct bank, draws)}, {"guessed", NUMBER_AT(struct bank, guessed)},
              {"guessed_by", TEXT_AT(struct bank, guessed_by)},
              {"items", RECORDS_AT(struct bank, items, item_schema)});

GPtrArray *quiz_order(const struct quiz *quiz, guint version)
{
    GPtrArray *order = g_ptr_array_new();
    FOR_EACH (struct bank, bank, quiz->banks)
        g_ptr_array_add(order, bank);
    nt_rng rng;
    chance_seed(&rng, quiz->seed, "the order", version);
    chance_shuffle(&rng, order, 0);
    return order;
}

char *quiz_warning(const struct quiz *quiz)
{
    guint count = 0;
    FOR_EACH (const struct bank, bank, quiz->banks)
        count += bank->shows_code;
    return count ? g_strdup_printf("This quiz shows code from the solutions, in %u of its %u "
                                   "questions. Set it only after those exercises are due.",
                                   count, quiz->banks->len)
                 : NULL;
}

guint item_right(const struct item *item)
{
    guint right = 0;
    while (!((const struct choice *)item->choices->pdata[right])->right)
        right++;
    return right;
}
