#include "core/run/dialect.h"

#include "core/base/text.h"

/* Apple's headers declare their own additions unless they are told not to. */
#define STANDARD "-std=c11", "-D_ANSI_SOURCE", "-D_C99_SOURCE"

const char *const *dialect_flags(enum dialect dialect)
{
    static const char *const flags[DIALECT_COUNT][12] = {
        [DIALECT_C11_WITH_CONSTANTS] = {STANDARD, "-DM_E=2.7182818284590452354",
                                        "-DM_LOG2E=1.4426950408889634074",
                                        "-DM_LN2=0.69314718055994530942",
                                        "-DM_LN10=2.30258509299404568402",
                                        "-DM_PI=3.14159265358979323846",
                                        "-DM_SQRT2=1.41421356237309504880"},
        [DIALECT_GNU] = {"-std=gnu11", "-D_GNU_SOURCE="},
        [DIALECT_C11] = {STANDARD},
    };
    return flags[dialect];
}

char *dialect_plain_source(const struct lesson *lesson, const char *source)
{
    char *plain = text_replace(source, "\\x1a\\s*\\z", "");
    const char *const headers[] = {lesson->header, "course.h"};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        g_autofree char *before = plain;
        g_autofree char *pattern = g_strdup_printf(
            "^[ \t]*#[ \t]*include[ \t]*\\K\"([^\"\n]*[/\\\\])?(?i)\\Q%s\\E\"", headers[i]);
        g_autofree char *name = g_strdup_printf("\"%s\"", headers[i]);
        plain = text_replace(before, pattern, name);
    }
    return plain;
}

bool dialect_may_help(enum dialect dialect, const char *source)
{
    return dialect != DIALECT_C11 || strstr(source, "M_");
}
