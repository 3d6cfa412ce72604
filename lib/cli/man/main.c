/* Copies the man page's template from standard input, with the sampler's stages and settings in
 * place of the line that starts with PLACEHOLDER. */
#include "../../decoding/params.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define PLACEHOLDER "[The sampler's options go here."

/* A hyphen that a user would type is \- in roff, and a backslash is \e. */
static void print_escaped(const char *text)
{
    for (; *text; text++)
        fputs(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : (const char[]){*text, '\0'}, stdout);
}

static void print_setting(const nt_setting *setting)
{
    printf(".TP\n\\fB");
    if (setting->letter)
        printf("\\-%c, ", setting->letter);
    printf("\\-\\-");
    print_escaped(setting->option);
    if (setting->alias) {
        printf(", \\-\\-");
        print_escaped(setting->alias);
    }
    if (setting->value)
        printf(" \\fI%s", setting->value);
    const char *text = setting->manual ? setting->manual : setting->help;
    printf("\\fR\n\\&%c", toupper((unsigned char)*text));
    print_escaped(text + 1);
    puts(".");
}

static void print_sampler(void)
{
    printf("The stages run in the order");
    for (int stage = NT_STAGE_MODEL + 1; stage < NT_STAGE_FINAL; stage++)
        printf(" %s%c", nt_stage_name((nt_stage)stage), stage + 1 < NT_STAGE_FINAL ? ',' : '.');
    puts("\nBy default the temperature is 1 and the others are off.");
    for (size_t i = 0; i < NT_SETTING_ROWS; i++)
        print_setting(&nt_settings[i]);
}

int main(void)
{
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        if (strncmp(line, PLACEHOLDER, strlen(PLACEHOLDER)) == 0)
            print_sampler();
        else
            fputs(line, stdout);
    }
    return fflush(stdout) != 0 || ferror(stdout) || ferror(stdin);
}
