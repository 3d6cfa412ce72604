/* Reading data sets, their columns, and NumPy files. */
#include "registry.h"
#include <math.h>
#include <nextok/columns.h>
#include <nextok/random.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char path[] = "/tmp/nextok data XXXXXX";

static void make_file(void)
{
    ck_assert_int_eq(close(mkstemp(path)), 0);
}

static void remove_file(void)
{
    remove(path);
}

FIXTURE(make_file, remove_file)

static void write_file(const char *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    ck_assert(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

/* The tests write JSON with ' for ". */
static nt_status load(const char *json, nt_data **data, nt_error *error)
{
    char text[512];
    size_t length = strlen(json);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(json[i] == '\'' ? '"' : json[i]);
    write_file(text, length);
    return nt_data_load_file(path, data, error);
}

#define SET(kind, rest) "{'format':1,'origin':'invented','kind':'" kind "'," rest "}"
#define ROW(tokens) SET("distribution", "'tokens':[" tokens "]")
#define TREE(tokens) SET("tree", "'next':[" tokens "]")
#define GRAMMAR(rest) SET("grammar", "'seed':0,'mix':0," rest)

TEST(a_fault_gets_its_file_place_and_cause)
{
    static const char *const cases[][2] = {
        {"{\n'format' 1}", ":2:10: ':' expected"},
        {"\xFF\xFE{", "save the file as UTF-8"},
        {"[]", "'format' is missing"},
        {"{'format':2,'new':0}", "this is format 2"},
        {"{'format':1,'kind':'pie'}", "'kind' must be"},
        {"{'format':1,'kind':'tree','origin':'dreamt'}", "'origin' must be"},
        {SET("tree", "'pined':{}"), "unknown key 'pined'"},
        {SET("tree", "'pinned':[]"), "'pinned' must be an object"},
        {SET("tree", "'pinned':{'a':1}"), "'a' must be text"},
        {SET("tree", "'prompt':'a','prompt':'b'"), "duplicate"},
        {ROW(""), "'tokens' must be a list"},
        {ROW("3"), "tokens[0]: expected an object"},
        {ROW("{'p':0.5}"), "tokens[0]: a 'token' is needed"},
        {ROW("{'token':[0],'p':0.5}"), "bytes from 1 to 255"},
        {ROW("{'token':'a','logit':'1,5'}"), "'logit' must be a number"},
        {ROW("{'token':'a','logit':1},{'token':'b','p':1}"), "tokens[1]: either every token"},
        {ROW("{'token':'a','p':91.3}"), "'p' is 91.3, but must be at most 1"},
        {ROW("{'token':'a','p':0.7},{'token':'b','p':0.7}"), "add up to 1.4"},
        {ROW("{'token':'a','p':0}"), "every token has probability 0"},
        {SET("distribution", "'logits':[1,2]"), "names a .npy file"},
        {TREE("{'token':'a','p':1,'next':[{'token':'b'}]}"), "next[0].next[0]: give either"},
        {TREE("{'token':'\\u001b','p':0.1},{'token':'\\u001b','p':0.1}"), "' ' is listed twice"},
        {TREE("{'end':true,'p':1,'next':[{}]}"), "nothing can follow the end token"},
        {GRAMMAR("'sentences':1.5,'slots':[[['a',1]]]"), "whole numbers"},
        {GRAMMAR("'sentences':1e9,'slots':[[['a',1]]]"), "at most 1000000"},
        {GRAMMAR("'sentences':1,'slots':['a']"), "slots[0]: expected words"},
        {GRAMMAR("'sentences':1,'slots':[[['a',0.9]]]"), "add up to 0.9, not 1"},
        {GRAMMAR("'sentences':1,'slots':[[['a',1]]],'start':['a','b']"), "'start' must list"},
        {SET("classifications", "'items':[{'text':'a'}]"), "items[0]: 'label' is missing"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        nt_data *data;
        nt_error error;
        ck_assert_int_eq(load(cases[i][0], &data, &error), NT_BAD_DATA);
        for (char *quote; (quote = strchr(error.message, '"'));)
            *quote = '\'';
        ck_assert_msg(!data && strstr(error.message, path) && strstr(error.message, cases[i][1]),
                      "%s: %s", cases[i][1], error.message);
    }
}

TEST(a_file_saved_on_windows_reads_the_same)
{
    nt_data *data;
    ck_assert_int_eq(load("\xEF\xBB\xBF{'format':1,\r\n'kind':'Distribution','origin':'Fitted',"
                          "\r\n'pinned':{'top':'50%'},"
                          "'tokens':[{'token':[240,159],'p':0.5},{'token':null,'logprob':-2},{'end'"
                          ":true,'p':0}]}\r\n",
                          &data, NULL),
                     NT_OK);
    ck_assert_str_eq(data->origin, "fitted");
    ck_assert_str_eq(data->distribution.labels[0], "\xF0\x9F");
    ck_assert_str_eq(data->distribution.labels[1], "#2");
    ck_assert_double_eq_tol(data->distribution.covered, 0.5 + exp(-2), 1e-12);
    ck_assert_pstr_eq(nt_data_pinned(data, "top"), "50%");
    ck_assert_ptr_null(nt_data_pinned(data, "other"));
    nt_model *model;
    ck_assert_int_eq(nt_data_tree_model(data, &model, NULL), NT_INVALID);
    ck_assert_int_eq(nt_data_model(data, &model, NULL), NT_OK);
    ck_assert_int_eq(nt_model_end(model), 2);
    nt_model_free(model);
    nt_data_free(data);
}

TEST(a_damaged_file_is_refused_or_makes_a_model)
{
    static const char *const good[] = {
        TREE("{'token':'a','p':0.5,'next':[{'end':true,'logprob':-1},{'token':[200],'p':0.1}]}"),
        GRAMMAR("'sentences':9,'slots':[[['a',0.5],['b',0.5]],[['c',1]]],'start':['a','c']"),
        ROW("{'token':'a','logit':1},{'token':null,'logit':-2}")};
    nt_rng rng;
    nt_rng_seed(&rng, 1);
    for (int round = 0; round < 900; round++) {
        char text[512];
        size_t length = (size_t)snprintf(text, sizeof text, "%s", good[round % 3]);
        text[nt_rng_next(&rng) % length] = "019-.ae' ,[]{}"[nt_rng_next(&rng) % 14];
        nt_data *data;
        nt_model *model = NULL;
        nt_status status = load(text, &data, NULL);
        ck_assert_msg(status == NT_BAD_DATA ||
                          (status == NT_OK && nt_data_model(data, &model, NULL) == NT_OK),
                      "%s", text);
        nt_model_free(model);
        nt_data_free(data);
    }
}

TEST(columns_hold_the_figures_of_the_course)
{
    static const struct {
        const char *name, *column, *after[2];
        size_t n, row;
        const char *label;
        double value;
    } cases[] = {{"parcel", "probs", {0}, 20, 0, " refund", 0.9173},
                 {"parcel", "logits", {0}, 20, 6, "#7", -6.9214},
                 {"five-words", "ranked", {0}, 5, 4, "moon", -1},
                 {"opening", "path", {0}, 4, 3, " was", 0.71},
                 {"parcel-path", "path", {" refund"}, 9, 0, ".", 0.835},
                 {"two-steps", "probs", {"the"}, 3, 0, "dog", 0.9},
                 {"grammar", "logits", {0}, 14, 3, "dog", -1.1852},
                 {"grammar", "ranked", {0}, 14, 1, "dog", -1.1852},
                 {"grammar", "counts", {"on", "the"}, 14, 5, "mat", 643}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        nt_column column;
        size_t count = cases[i].after[1] ? 2 : cases[i].after[0] != NULL;
        ck_assert_int_eq(nt_data_column("data", cases[i].name, cases[i].column, cases[i].after,
                                        count, &column, NULL),
                         NT_OK);
        ck_assert_uint_eq(column.n, cases[i].n);
        ck_assert_str_eq(column.labels[cases[i].row], cases[i].label);
        ck_assert_double_eq_tol(column.values[cases[i].row], cases[i].value, 5e-5);
        nt_column_free(&column);
    }
}

TEST(a_column_that_is_not_there_is_named)
{
    static const char *const cases[][4] = {
        {"absent", "probs", NULL, "data/absent.json: No such file"},
        {"parcel", "path", NULL, "only logits, ranked, probs"},
        {"parcel", "probs", " refund", "has one step only"},
        {"two-steps", "probs", "an", "has no token \"an\""},
        {"two-steps", "probs", "dog", "no \"dog\" at step 1"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        nt_column column;
        nt_error error;
        ck_assert_int_ne(nt_data_column("data", cases[i][0], cases[i][1], &cases[i][2],
                                        cases[i][2] != NULL, &column, &error),
                         NT_OK);
        ck_assert_msg(!column.values && strstr(error.message, cases[i][3]), "%s", error.message);
    }
}

TEST(the_recordings_are_whole)
{
    nt_column column;
    ck_assert_int_eq(nt_data_column("data", "sure", "ranked", NULL, 0, &column, NULL), NT_OK);
    ck_assert_uint_eq(column.n, 49152);
    ck_assert_str_eq(column.labels[0], " Paris");
    double total = 0, right = 0;
    for (size_t i = 0; i < column.n; i++)
        total += exp(column.values[i]);
    ck_assert_double_eq_tol(total, 1, 1e-3); /* the server sums in float */
    nt_column_free(&column);

    ck_assert_int_eq(nt_data_column("data", "support-messages", "correct", NULL, 0, &column, NULL),
                     NT_OK);
    for (size_t i = 0; i < column.n; i++)
        right += column.values[i];
    ck_assert(column.n >= 100 && right > 0 && right < (double)column.n);
    nt_column_free(&column);
}

static nt_status read_npy(const char *type, const char *shape, const char *numbers, size_t length,
                          double **values, size_t *n, nt_error *error)
{
    char bytes[160] = "\x93NUMPY\1\0\x76";
    snprintf(bytes + 10, 118, "{'descr': '%s', 'fortran_order': False, 'shape': %s, }", type,
             shape);
    memcpy(bytes + 128, numbers, length);
    write_file(bytes, 128 + length);
    return nt_npy_read(path, values, n, error);
}

TEST(npy_files_of_each_width_and_byte_order)
{
    double *values;
    size_t n;
    ck_assert_int_eq(read_npy("<f2", "(1, 1, 3)", "\0\x3E\0\xFC\1\0", 6, &values, &n, NULL), NT_OK);
    ck_assert(n == 3 && values[0] == 1.5 && values[1] == -INFINITY && values[2] == 0x1p-24);
    free(values);
    ck_assert_int_eq(read_npy(">f4", "(1,)", "\xC0\x20\0\0", 4, &values, &n, NULL), NT_OK);
    ck_assert(n == 1 && values[0] == -2.5);
    free(values);
    ck_assert_int_eq(read_npy("<f8", "(1,)", "\0\0\0\0\0\0\x08\x40", 8, &values, &n, NULL), NT_OK);
    ck_assert(n == 1 && values[0] == 3);
    free(values);

    static const char *const bad[][3] = {{"<i8", "(1,)", "holds '<i8'"},
                                         {"<f4", "(2, 3)", "shape (2, 3)"},
                                         {"<f4", "(0,)", "shape (0,)"},
                                         {"<f4", "(9999999999,)", "ends before"}};
    nt_error error;
    for (size_t i = 0; i < COUNT(bad); i++) {
        ck_assert_int_eq(read_npy(bad[i][0], bad[i][1], "12345678", 8, &values, &n, &error),
                         NT_BAD_DATA);
        ck_assert_msg(strstr(error.message, bad[i][2]) != NULL, "%s", error.message);
    }
    write_file("\x93NUMPY\1\0\x76\0{'d", 13);
    ck_assert_int_eq(nt_npy_read(path, &values, &n, NULL), NT_BAD_DATA);
    ck_assert_int_eq(nt_npy_read("Makefile", &values, &n, NULL), NT_BAD_DATA);
    ck_assert_int_eq(nt_npy_read("data", &values, &n, NULL), NT_IO);
    ck_assert_int_eq(nt_npy_read("/dev/zero", &values, &n, &error), NT_BAD_DATA);
    ck_assert_str_eq(error.message, "/dev/zero: larger than the limit of 64 MiB");
}
