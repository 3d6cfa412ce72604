# Packing a student's work.

.PHONY: submit

PROGRAMS += $B/bin/submit
PACKING_SETTINGS = $(SETTINGS) $(call option,--out,OUT) $(call option,--assignment,ASSIGNMENT)

$B/bin/submit: LIBS = $(PACK_LIBS)
$B/bin/submit: $(call objects,$(wildcard grader/student/submit/*.c)) $(PACK) $B/libgrader.a
	$Q$(LINK_WITH_CORE)

submit: $B/bin/submit $(GRADING) ## Pack your exercises as a zip [ASSIGNMENT=name] [OUT=file.zip]
	@$B/bin/submit submit $(PACKING_SETTINGS)
