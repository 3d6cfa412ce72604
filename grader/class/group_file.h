/* A file that says who is in which group: a service's export, or a list that was typed. */
#ifndef CLASS_GROUP_FILE_H
#define CLASS_GROUP_FILE_H

#include "core/base/record.h"

/* The ways in which a row names a person, the surest first. */
enum clue {
    CLUE_CANVAS_ID,
    CLUE_EMAIL,
    CLUE_LOGIN,
    CLUE_NUMBER,
    CLUE_ANY, /* any of the others, or several people */
    CLUE_NAME,
    CLUES
};

struct listed_person {
    char *clues[CLUES]; /* each "" if the row lacks it */
    char *group;
    char *category; /* groups of one name in two categories are two groups */
    char *section;  /* "" unless it may tell two groups of one name apart */
    char *place;    /* the file and the row, for messages */
    bool untitled;  /* the file has no header, so the group's name may really be a member's */
};

/* The struct listed_person of a file, but for those who are in no group. */
GPtrArray *group_file_read(const char *path, GError **error);

#endif
