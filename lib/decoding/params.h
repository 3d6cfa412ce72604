/* The list of settings, with each one's place in nt_params. For this project's own programs. */
#ifndef NEXTOK_PARAMS_H
#define NEXTOK_PARAMS_H

#include "../support/settings.h"

#include <nextok/sampler.h>

#pragma GCC visibility push(hidden)

extern const nt_setting nt_settings[NT_SETTING_ROWS];

/* A setting's value as a number. A switch is 0 or 1, and the biases give their count. */
double nt_setting_get(const nt_params *params, const nt_setting *setting);

/* value must fit the setting's type. The biases are no number, and are left alone. */
void nt_setting_set(nt_params *params, const nt_setting *setting, double value);

#pragma GCC visibility pop
#endif
