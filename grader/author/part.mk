# The commands for writing lessons.

.PHONY: tables check-lesson mutants test-data

$(call program,bin/author,$(call unit,grader/author),$(DECODING_OBJECTS))
PROGRAMS += $(AUTHOR)

tables: $(AUTHOR) ## Regenerate the tables, the stubs and the lessons' figures [LESSON=05]
	@$B/bin/author tables $(SETTINGS)

check-lesson: $(AUTHOR) ## Check tables, stub, right answers and mistakes [LESSON=05]
	@$B/bin/author check $(SETTINGS)
	@$B/bin/quiz check $(SETTINGS)

mutants: $(AUTHOR) ## Check that no small change to a solution passes [LESSON=05]
	@$B/bin/author mutants $(SETTINGS)

$(call tests,author,grader/author/tests,$B/obj/grader/author/tests/edits.o)

test-data: $B/tests/author_test_edits $(AUTHOR) ## Edit the data sets at random, and regenerate the lessons [EDITS=50] [SEED=1]
	@NEXTOK_EDITS=$(call quote,$(or $(call setting,EDITS),50)) \
	    NEXTOK_EDIT_SEED=$(call quote,$(call setting,SEED)) CK_RUN_CASE='random edits' $<
