# The lessons' tables and pictures, for slides and papers.

.PHONY: export

$B/obj/grader/export/%.o: FLAGS = $(GRADER_FLAGS) $(MARKDOWN_FLAGS)
$(call objects,$(wildcard grader/export/*.c grader/export/tests/*.c)): | $(call needs,site) $(call needs,instructor)
TIDY_FLAGS += $(MARKDOWN_FLAGS)

$B/bin/export: LIBS = -lcsv
$(call program,bin/export,grader/export,$(MARKDOWN) $(PACK))
$(call tests,export,grader/export/tests,$(MARKDOWN))

export: $B/bin/export | $(call needs,export) ## Write the tables as CSV, Markdown and LaTeX, and the pictures as SVG and PDF: OUT=dir [ASSIGNMENT=name] [LESSON=05]
	@$B/bin/export $(call option,--out,OUT) $(call option,--assignment,ASSIGNMENT) $(call option,--lesson,LESSON)
