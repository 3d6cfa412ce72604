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

double nt_setting_get(const nt_params *params, const nt_setting *setting)
{
    const void *member = (const char *)params + setting->offset;
    if (setting->type == NT_SETTING_REAL)
        return *(const double *)member;
    if (setting->type == NT_SETTING_SWITCH)
        return *(const bool *)member;
    return (double)(setting->type == NT_SETTING_BIASES ? params->bias_count
                                                       : *(const size_t *)member);
}

void nt_setting_set(nt_params *params, const nt_setting *setting, double value)
{
    void *member = (char *)params + setting->offset;
    if (setting->type == NT_SETTING_REAL)
        *(double *)member = value;
    else if (setting->type == NT_SETTING_SWITCH)
        *(bool *)member = value != 0;
    else if (setting->type != NT_SETTING_BIASES)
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
        if (bias.token < 0 || (size_t)bias.token >= vocab_size)
            return NT_FAIL(error, NT_INVALID, "a bias names token %ld, but ids run from 0 to %zu",
                           (long)bias.token, vocab_size - 1);
        if (!(bias.amount < INFINITY))
            return NT_FAIL(error, NT_INVALID, "a bias must be finite or -inf, not %g", bias.amount);
    }
    return NT_OK;
}

nt_status nt_params_check(const nt_params *params, size_t vocab_size, nt_error *error)
{
    if (!params)
        return NT_FAIL(error, NT_INVALID, "params is NULL");
    if (vocab_size == 0 || vocab_size > INT32_MAX)
        return NT_FAIL(error, NT_INVALID, "a vocabulary must have 1 to %ld tokens, not %zu",
                       (long)INT32_MAX, vocab_size);
    for (const nt_setting *setting = nt_settings; setting < nt_settings + NT_SETTING_ROWS;
         setting++)
        if (setting->type == NT_SETTING_REAL &&
            check_real(setting, nt_setting_get(params, setting), error) != NT_OK)
            return NT_INVALID;
    return check_bias(params, vocab_size, error);
}
