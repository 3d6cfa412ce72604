# Packing a student's work.

.PHONY: submit

$(call program,bin/submit,grader/student/submit,$(PACK))

submit: $B/bin/submit $(GRADING) ## Pack your exercises as a zip [ASSIGNMENT=name] [OUT=file.zip]
	@$B/bin/submit submit $(PACKING_SETTINGS)
