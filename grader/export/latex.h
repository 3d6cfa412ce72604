/* LaTeX in plain ASCII, which any engine takes. */
#ifndef EXPORT_LATEX_H
#define EXPORT_LATEX_H

#include "export/grid.h"

/* Defines \codepoint, which stands for a character that LaTeX's own fonts lack. XeTeX and LuaTeX
 * print it if the document's font has it. Otherwise its number is shown, so it never vanishes. */
#define LATEX_CODEPOINT                                                              \
    "\\providecommand{\\codepoint}[1]{\\ifdefined\\Umathchar\\iffontchar\\font\"#1 " \
    "\\char\"#1 \\else[U+#1]\\allowbreak\\fi\\else[U+#1]\\allowbreak\\fi}%\n"

char *latex_escape(const char *text);

/* A tabular that is no wider than the line. A long grid is a longtable, and needs that package. */
char *grid_latex(const struct grid *grid);

#endif
