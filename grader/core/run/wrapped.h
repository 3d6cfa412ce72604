/* The library functions that an exercise reaches through the worker. The grader links the exercise
 * with --wrap for each name, and worker/library.c defines the wrappers. */
#ifndef CORE_RUN_WRAPPED_H
#define CORE_RUN_WRAPPED_H

/* Those whose work is counted: X(type, name, parameters, arguments, steps). The steps are about
 * what the call takes under the sanitizers, and may use its result. */
#define COUNTED_FUNCTIONS(X)                                                                       \
    X(void *, memcpy, (void *to, const void *from, size_t n), (to, from, n), 4 + n / 32)           \
    X(void *, memmove, (void *to, const void *from, size_t n), (to, from, n), 4 + n / 32)          \
    X(void *, memset, (void *to, int byte, size_t n), (to, byte, n), 4 + n / 32)                   \
    X(int, memcmp, (const void *a, const void *b, size_t n), (a, b, n), 4 + n / 32)                \
    X(size_t, strlen, (const char *text), (text), 4 + result / 32)                                 \
    X(int, strcmp, (const char *a, const char *b), (a, b), 8)                                      \
    X(int, strncmp, (const char *a, const char *b, size_t n), (a, b, n), 8)                        \
    X(char *, strcpy, (char *to, const char *from), (to, from), 8 + strlen(to) / 16)               \
    X(char *, strcat, (char *to, const char *from), (to, from), 8 + strlen(to) / 16)               \
    X(char *, strstr, (const char *text, const char *part), (text, part),                          \
      8 + (result ? (size_t)(result - text) : strlen(text)) / 16)                                  \
    X(int, puts, (const char *text), (text), 40 + strlen(text))                                    \
    X(int, putchar, (int c), (c), 8)                                                               \
    X(int, fputc, (int c, FILE *file), (c, file), output_steps(file))                              \
    X(int, fputs, (const char *text, FILE *file), (text, file), output_steps(file) + strlen(text)) \
    X(size_t, fwrite, (const void *bytes, size_t size, size_t n, FILE *file),                      \
      (bytes, size, n, file), output_steps(file) + size * n)                                       \
    X(int, fflush, (FILE * file), (file), output_steps(stderr))                                    \
    X(int, rand, (void), (), 4)                                                                    \
    X(double, exp, (double x), (x), 3)                                                             \
    X(double, exp2, (double x), (x), 2)                                                            \
    X(double, log, (double x), (x), 2)                                                             \
    X(double, log2, (double x), (x), 2)                                                            \
    X(double, log10, (double x), (x), 4)                                                           \
    X(double, sin, (double x), (x), 4)                                                             \
    X(double, cos, (double x), (x), 4)                                                             \
    X(double, pow, (double x, double y), (x, y), 6)                                                \
    X(double, fmod, (double x, double y), (x, y), 6)                                               \
    X(long double, expl, (long double x), (x), 20)                                                 \
    X(long double, logl, (long double x), (x), 20)                                                 \
    X(long double, powl, (long double x, long double y), (x, y), 60)

/* The linker's options for those with wrappers of their own. */
#define WRAPPED_FUNCTIONS                                                                        \
    "--wrap=printf", "--wrap=fprintf", "--wrap=snprintf", "--wrap=qsort", "--wrap=rank_tokens",  \
        "--wrap=__asan_memcpy", "--wrap=__asan_memmove", "--wrap=__asan_memset", "--wrap=clock", \
        "--wrap=time", "--wrap=timespec_get", "--wrap=atexit", "--wrap=at_quick_exit",           \
        "--wrap=thrd_create", "--wrap=pthread_create"

#endif
