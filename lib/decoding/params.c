/* A sampler's settings: their defaults and their ranges. */
#include "params.h"

#include "../support/fail.h"

#define WITH_OFFSET(member, default_value, ...) \
    {.name = #member,                           \
     .offset = offsetof(nt_params, member),     \
     .initial = (default_value),                \
     __VA_ARGS__},
const nt_setting nt_settings[NT_SETTING_ROWS] = {NT_SETTINGS(WITH_OFFSET)};

nt_params nt_default_params(void)
{
    nt_params params = {0};
    for (size_t i = 0; i < NT_SETTING_ROWS; i++)
        nt_setting_set(&params, &nt_settings[i], nt_settings[i].initial);
    return params;
}

/* A setting's value as a number. A switch is 0 or 1, and a list gives its length. */
static double setting_value(const nt_params *params, const nt_setting *setting)
{
    const void *member = (const char *)params + setting->offset;
    size_t stages = 0;
    switch (setting->type) {
    case NT_SETTING_REAL:
        return *(const double *)member;
    case NT_SETTING_SWITCH:
        return *(const bool *)member;
    case NT_SETTING_BIASES:
        return (double)params->bias_count;
    case NT_SETTING_TOKENS:
        return (double)((const nt_phrase *)member)->length;
    case NT_SETTING_PHRASES:
        return (double)((const nt_phrases *)member)->count;
    case NT_SETTING_ORDER:
        while (stages < NT_STAGE_FINAL && params->order[stages] != NT_STAGE_MODEL)
            stages++;
        return (double)stages;
    default:
        return (double)*(const size_t *)member;
    }
}

nt_phrases nt_setting_phrases(const nt_params *params, const nt_setting *setting)
{
    const void *member = (const char *)params + setting->offset;
    if (setting->type == NT_SETTING_PHRASES)
        return *(const nt_phrases *)member;
    bool is_one = setting->type == NT_SETTING_TOKENS && setting_value(params, setting) > 0;
    return (nt_phrases){is_one ? member : NULL, is_one};
}

void nt_setting_set(nt_params *params, const nt_setting *setting, double value)
{
    void *member = (char *)params + setting->offset;
    if (setting->type == NT_SETTING_REAL)
        *(double *)member = value;
    else if (setting->type == NT_SETTING_SWITCH)
        *(bool *)member = value != 0;
    else if (setting->type == NT_SETTING_COUNT || setting->type == NT_SETTING_WINDOW)
        *(size_t *)member = (size_t)value;
}

static nt_status check_real(const nt_setting *setting, double value, nt_error *error)
{
    const char *title = setting->title;
    nt_range range = setting->range;
    if (!isfinite(value))
        return NT_FAIL(error, NT_INVALID, "%s must be finite, not %g", title, value);
    if (nt_in_range(range, value))
        return NT_OK;
    if (value > range.most || (range.most < INFINITY && !range.excludes_least))
        return NT_FAIL(error, NT_INVALID, "%s must be from %g to %g, not %g", title, range.least,
                       range.most, value);
    if (range.excludes_least)
        return NT_FAIL(error, NT_INVALID, "%s must be above %g, not %g", title, range.least, value);
    return NT_FAIL(error, NT_INVALID, "%s must be %g or more, not %g", title, range.least, value);
}

static nt_status check_bias(const nt_params *params, size_t vocab_size, nt_error *error)
{
    if (params->bias_count > 0 && !params->bias)
        return NT_FAIL(error, NT_INVALID, "bias_count is %zu, but bias is NULL",
                       params->bias_count);
    for (size_t i = 0; i < params->bias_count; i++) {
        nt_bias bias = params->bias[i];
        if (!nt_is_token(bias.token, vocab_size))
            return NT_FAIL(error, NT_INVALID, "a bias names token %ld, but ids run from 0 to %zu",
                           (long)bias.token, vocab_size - 1);
        if (!(bias.amount < INFINITY))
            return NT_FAIL(error, NT_INVALID, "a bias must be finite or -inf, not %g", bias.amount);
    }
    return NT_OK;
}

static nt_status check_phrases(const char *name, nt_phrases list, size_t vocab_size,
                               nt_error *error)
{
    if (list.count > 0 && !list.items)
        return NT_FAIL(error, NT_INVALID, "%s has a count of %zu, but is NULL", name, list.count);
    for (size_t i = 0; i < list.count; i++) {
        nt_phrase sequence = list.items[i];
        if (sequence.length == 0 || !sequence.tokens)
            return NT_FAIL(error, NT_INVALID, "%s has a sequence that is empty or NULL", name);
        for (size_t j = 0; j < sequence.length; j++)
            if (!nt_is_token(sequence.tokens[j], vocab_size))
                return NT_FAIL(error, NT_INVALID, "%s names token %ld, but ids run from 0 to %zu",
                               name, (long)sequence.tokens[j], vocab_size - 1);
    }
    return NT_OK;
}

/* An order that passes is shorter than its array, so it has an end. */
static nt_status check_order(const nt_stage *order, nt_error *error)
{
    bool seen[NT_STAGE_FINAL] = {false};
    for (; *order != NT_STAGE_MODEL; order++) {
        if ((unsigned)*order >= NT_STAGE_FINAL)
            return NT_FAIL(error, NT_INVALID, "the order holds %d, which is no stage", (int)*order);
        if (seen[*order])
            return NT_FAIL(error, NT_INVALID, "the order names %s twice", nt_stage_name(*order));
        seen[*order] = true;
    }
    return NT_OK;
}

/* What a setting's own range cannot say. */
static nt_status check_together(const nt_params *params, nt_error *error)
{
    if (params->mirostat != 0 && params->mirostat != 2)
        return NT_FAIL(error, NT_INVALID, "mirostat must be 2, or 0 for off, not %zu",
                       params->mirostat);
    if (params->dry_multiplier > 0 && params->dry_base < 1)
        return NT_FAIL(error, NT_INVALID, "DRY's base must be 1 or more, not %g", params->dry_base);
    if (params->min_tokens > 0 && params->end_tokens.length == 0)
        return NT_FAIL(error, NT_INVALID, "min_tokens needs end_tokens to hold back");
    if (params->thinking_budget > 0 && params->thinking_end.length == 0)
        return NT_FAIL(error, NT_INVALID, "thinking_budget needs a thinking_end to force");
    return NT_OK;
}

nt_status nt_params_check(const nt_params *params, size_t vocab_size, nt_error *error)
{
    if (!params)
        return NT_FAIL(error, NT_INVALID, "params is NULL");
    if (vocab_size == 0 || vocab_size > INT32_MAX)
        return NT_FAIL(error, NT_INVALID, "a vocabulary must have 1 to %ld tokens, not %zu",
                       (long)INT32_MAX, vocab_size);
    nt_status status = check_bias(params, vocab_size, error);
    for (const nt_setting *s = nt_settings; s < nt_settings + NT_SETTING_ROWS && status == NT_OK;
         s++)
        status = s->type == NT_SETTING_REAL
                     ? check_real(s, setting_value(params, s), error)
                     : check_phrases(s->name, nt_setting_phrases(params, s), vocab_size, error);
    if (status == NT_OK)
        status = check_order(params->order, error);
    return status == NT_OK ? check_together(params, error) : status;
}
