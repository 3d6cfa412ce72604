/* The file to upload. Each cell that it keeps has the bytes that it had in the sheet. */
#ifndef CLASS_UPLOAD_H
#define CLASS_UPLOAD_H

#include "class/sheet.h"

/* What the instructor must know before uploading. */
const char *upload_advice(const struct sheet *sheet);

/* The file that sets the cells for which scores, which has a text for each row, is not
 * NULL. It has the sheet's encoding, quoting and line ends. */
GBytes *sheet_upload(const struct sheet *sheet, char *const *scores);

#endif
