/* What the name of a file or folder at the top of a download says. */
#ifndef CLASS_DOWNLOAD_NAME_H
#define CLASS_DOWNLOAD_NAME_H

#include "class/student.h"

/* What a text is called that a student typed into the service, as Canvas names it. */
#define TYPED_TEXT "text.html"

/* Texts that the name lacks are "". */
typedef struct download_name {
    char *name, *id; /* of the person or group. Blackboard's name is "TITLE_USERNAME", uncut */
    char *sender;    /* in Brightspace, a second name: the person, after a group or a number */
    char *file;      /* the name that the student gave it; "" for a folder */
    char *attempt;   /* in Brightspace and Blackboard, all that comes before the file */
    guint64 upload;  /* Canvas's number, or else the time as from date_read; 0 if unknown */
    bool late;
    bool id_unsure;  /* as in struct student */
    bool is_receipt; /* the text file that Blackboard adds to each attempt */
} DownloadName;

bool download_name_fits(enum source source, const char *text);

/* NULL if the text is not as that service writes it. */
struct download_name *download_name_read(enum source source, const char *text);
void download_name_free(struct download_name *name);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DownloadName, download_name_free)

#endif
