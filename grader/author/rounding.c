#include "author/rounding.h"

#include "core/base/files.h"
#include "core/base/json.h"

#include <math.h>

/* Far above a library's error, even after a large angle has magnified it, and far below what
 * grading tolerates. */
#define ROUNDING 1e-8

static bool words_round_alike(const char *a, const char *b)
{
    if (strcmp(a, b) == 0)
        return true;
    char *a_end, *b_end;
    double x = g_ascii_strtod(a, &a_end), y = g_ascii_strtod(b, &b_end);
    bool both_whole = !strpbrk(a, ".e") && !strpbrk(b, ".e");
    return *a && *b && !*a_end && !*b_end && !both_whole &&
           fabs(x - y) <= ROUNDING * fmax(1, fmin(fabs(x), fabs(y)));
}

static bool texts_round_alike(const char *a, const char *b)
{
    g_auto(GStrv) a_words = g_strsplit(a, " ", -1);
    g_auto(GStrv) b_words = g_strsplit(b, " ", -1);
    size_t i = 0;
    while (a_words[i] && b_words[i] && words_round_alike(a_words[i], b_words[i]))
        i++;
    return !a_words[i] && !b_words[i];
}

/* A case's inputs and names are the author's, and must be the very same. What is computed lies
 * under these keys: its outputs, those of the mistakes, and the helpers' recorded calls. */
static bool holds_computed(const char *key)
{
    return g_strv_contains((const char *const[]){"out", "mistakes", "answers", NULL}, key);
}

static bool round_alike(json_t *a, json_t *b, bool computed)
{
    if (computed && json_is_string(a) && json_is_string(b))
        return texts_round_alike(json_string_value(a), json_string_value(b));
    bool alike = true;
    if (json_is_array(a) && json_is_array(b) && json_array_size(a) == json_array_size(b)) {
        for (size_t i = 0; alike && i < json_array_size(a); i++)
            alike = round_alike(json_array_get(a, i), json_array_get(b, i), computed);
        return alike;
    }
    if (!json_is_object(a) || !json_is_object(b) || json_object_size(a) != json_object_size(b))
        return json_equal(a, b);
    const char *key;
    json_t *value;
    json_object_foreach (a, key, value)
        alike =
            alike && round_alike(value, json_object_get(b, key), computed || holds_computed(key));
    return alike;
}

char *rounding_settle(const char *path, const char *fresh)
{
    g_autofree char *old = file_read(path, NULL);
    if (!old || strcmp(old, fresh) == 0)
        return g_strdup(fresh);
    json_auto_t *before = json_loads(old, 0, NULL);
    json_auto_t *now = json_loads(fresh, 0, NULL);
    /* The version is a hash of the rest. */
    json_object_del(before, "version");
    json_object_del(now, "version");
    bool rounded = !json_equal(before, now) && round_alike(before, now, false);
    return g_strdup(rounded ? old : fresh);
}
