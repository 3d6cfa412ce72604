/* Checks a model's JSON with jansson, independently of the mask under which it was written. */
#include "lab_masks.h"

#include <jansson.h>
#include <string.h>

enum {
    LONGEST_CHARACTER = 4 /* bytes */
};

enum lab_json lab_judge_json(const char *text)
{
    json_error_t error;
    json_auto_t *value = json_loads(text, JSON_ALLOW_NUL, &error);
    if (value)
        return LAB_JSON_VALID;
    /* The parser reads an opening string to its end before it objects that it is no object. */
    if (text[strspn(text, " \t\r\n")] == '"')
        return LAB_JSON_BROKEN;
    /* A token may end in the middle of a character, which the parser then leaves unread. */
    size_t unread = strlen(text) - (size_t)error.position;
    size_t most_unread =
        json_error_code(&error) == json_error_invalid_utf8 ? LONGEST_CHARACTER - 1 : 0;
    return unread <= most_unread ? LAB_JSON_UNFINISHED : LAB_JSON_BROKEN;
}
