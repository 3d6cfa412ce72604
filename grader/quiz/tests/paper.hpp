/* Arithmetic as it is done on paper. Code that is compiled after this header has `double` replaced
 * by a type of the same layout, which rounds after every operation, can settle each tie the other
 * way, and takes exp and log from the values that a question supplies. audit.py sets the rules. */
#include <algorithm>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

extern "C" {
double paper_scale; /* 100 keeps two decimals; 0 rounds as a computer does */
int paper_flips;    /* whether < and <= change places, and likewise > and >= */
int paper_listing;  /* which form of the function under test is run */
double (*paper_supplied)(const char *function, double x); /* NULL to work the values out */
}

struct Paper {
    double value;
    Paper() = default;
    Paper(double number) : value(number) {}
    explicit operator size_t() const { return (size_t)value; }
};

static Paper written(double x)
{
    return paper_scale ? round(x * paper_scale * (1 + 1e-14)) / paper_scale : x;
}

#define ARITHMETIC(op)                                                                \
    static Paper operator op(Paper a, Paper b) { return written(a.value op b.value); } \
    static void operator op##=(Paper &a, Paper b) { a = a op b; }
ARITHMETIC(+) ARITHMETIC(-) ARITHMETIC(*) ARITHMETIC(/)
static Paper operator-(Paper a) { return -a.value; }
static bool operator==(Paper a, Paper b) { return a.value == b.value; }

/* A comparison with a whole number of the source, such as p > 0, is a rule and is never flipped. */
#define ORDER(op, flipped)                                                  \
    static bool operator op(Paper a, int b) { return a.value op b; }        \
    static bool operator op(int a, Paper b) { return a op b.value; }        \
    static bool operator op(Paper a, Paper b)                               \
    {                                                                       \
        return paper_flips ? a.value flipped b.value : a.value op b.value;  \
    }
ORDER(<, <=) ORDER(<=, <) ORDER(>, >=) ORDER(>=, >)

static Paper look_up(const char *name, double (*function)(double), Paper x)
{
    return written(paper_supplied ? paper_supplied(name, x.value) : function(x.value));
}

/* A basic calculator has square roots, and whole powers by multiplying. */
static Paper paper_pow(Paper x, Paper y)
{
    bool basic = 2 * y.value == floor(2 * y.value);
    return written(paper_supplied && !basic ? paper_supplied("pow", y.value) : pow(x.value, y.value));
}

extern "C" void rank_tokens(const Paper *values, size_t n, size_t *order)
{
    for (size_t i = 0; i < n; i++)
        order[i] = paper_flips ? n - 1 - i : i;
    std::stable_sort(order, order + n,
                     [&](size_t a, size_t b) { return values[a].value > values[b].value; });
}

#define exp(x) look_up("exp", exp, x)
#define log(x) look_up("log", log, x)
#define log2(x) look_up("log2", log2, x)
#define log10(x) look_up("log10", log10, x)
#define sin(x) look_up("sin", sin, x)
#define cos(x) look_up("cos", cos, x)
#define pow paper_pow
#define sqrt(x) written(sqrt(Paper(x).value))
#define floor(x) Paper(floor(Paper(x).value))
#define fabs(x) Paper(fabs(Paper(x).value))
#define fmax(x, y) Paper(fmax(Paper(x).value, Paper(y).value))
#define fmin(x, y) Paper(fmin(Paper(x).value, Paper(y).value))
#define isfinite(x) isfinite(Paper(x).value)
#define _Noreturn
#define double Paper
