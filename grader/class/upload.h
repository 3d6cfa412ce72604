/* The file to upload. Each cell that it keeps has the bytes that it had in the sheet. */
#ifndef CLASS_UPLOAD_H
#define CLASS_UPLOAD_H

#include "class/sheet.h"

/* What the instructor must know before uploading. */
const char *upload_advice(const struct sheet *sheet);

/* What to put on a row. NULL leaves a cell as it is. Only Moodle takes a comment without a score.
 */
struct change {
    char *score, *comment;
};

/* The file that makes the changes, of which there is one for each row. It has the sheet's encoding,
 * quoting and line ends. */
GBytes *sheet_upload(const struct sheet *sheet, const struct change *changes);

#endif
