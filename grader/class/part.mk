# The commands that grade a class.

.PHONY: class class-one class-list class-merge replay spare-results

CLASS_OBJECTS := $(call unit,grader/class,$(filter-out %/main.c,$(wildcard grader/class/*.c)))
CLASS_OBJECTS += $(call unit,grader/class/similar)
CLASS_LIBS = $(call package_libs,libarchive yaml-0.1) -lcsv
TIDY_FLAGS += $(call package_flags,libarchive yaml-0.1)
CLASS := $B/bin/class $B/bin/author $(GRADING)

$B/obj/grader/class/%.o: FLAGS = $(GRADER_FLAGS) $(call package_flags,libarchive yaml-0.1)
$(CLASS_OBJECTS): | $(call needs,instructor)
$B/bin/class: LIBS = $(CLASS_LIBS)
$(call program,bin/class,$B/obj/grader/class/main.o $(CLASS_OBJECTS),$(PACK))

CLASS_SETTINGS = $(SETTINGS) $(call option,--out,OUT) $(call option,--assignment,ASSIGNMENT) \
                 $(call option,--sheet,SHEET) $(call option,--column,COLUMN) \
                 $(call option,--student,STUDENT) $(call option,--due,DUE) \
                 $(call option,--codepage,CODEPAGE) $(call option,--groups,GROUPS)

class: $(CLASS) ## Grade a class: FROM=zip-or-dir OUT=dir [ASSIGNMENT=name] [SHEET=gradebook.csv]
	@$B/bin/class grade $(CLASS_SETTINGS)

class-one: $(CLASS) ## Grade one submission, to merge later: FROM=path OUT=dir [STUDENT=key]
	@$B/bin/class one $(CLASS_SETTINGS)

class-list: $(CLASS) ## List the students in a download: FROM=zip-or-dir
	@$B/bin/class list $(CLASS_SETTINGS)

class-merge: $(CLASS) ## Make one class of results graded apart: FROM=dir OUT=dir [SHEET=file]
	@$B/bin/class merge $(CLASS_SETTINGS)

replay: $(CLASS) ## Show the hidden cases that a student failed: OUT=dir STUDENT=name [LESSON=05]
	@$B/bin/class replay $(CLASS_SETTINGS)

# OUT may have been a folder under build/, and neither grades nor a handout are the build's to remove.
clean: spare-results
spare-results:
	@for mark in build/grades.csv build/*/grades.csv build/*/*/grades.csv \
	             build/*/.handout.json build/*/*/.handout.json; do \
	    test ! -e "$$mark" || { \
	        echo "$${mark%/*} holds grades or a handout. Move it out of build/, or remove it." >&2; \
	        exit 1; }; \
	done

.PHONY: bench-class bench-similar
ifeq ($(SYSTEM),linux)
$B/tests/class_%: LIBS = $(CLASS_LIBS)
CLASS_FIXTURES := $(call objects,grader/class/tests/work.c grader/class/tests/assignment.c)
$(call tests,class,grader/class/tests,$(CLASS_FIXTURES) $(CLASS_OBJECTS) $(PACK))

.PHONY: test-term
PROGRAMS += $B/tests/class_term
$B/tests/class_term: $B/obj/grader/class/tests/term.o $B/obj/grader/class/tests/work.o \
                      $(CLASS_OBJECTS) $(PACK) $(TEST_SUPPORT)
	$Q$(LINK_WITH_CORE)

test-term: $B/tests/class_term ## Run a term of 200 students, on models of Canvas and Moodle
	@$B/tests/class_term

INVENTED_CLASS := $B/obj/grader/class/similar/tests/invented.o $(CLASS_OBJECTS)
$B/tests/similar_% $B/bench/similar: LIBS = $(CLASS_LIBS)
$(call tests,similar,grader/class/similar/tests,$B/obj/grader/class/tests/work.o $(INVENTED_CLASS) $(PACK))
$(call program,bench/similar,$B/obj/grader/class/similar/bench/similar.o $(INVENTED_CLASS),$(PACK))

BENCHES += bench-similar
bench-similar: $B/bench/similar
	@$B/bench/similar $(call quote,$(or $(call setting,SEED),1))

BENCHES += bench-class
$(call program,bench/class,grader/class/bench)

bench-class: $B/bench/class $(CLASS) $(USUAL)
	@$(USUAL_ENV) $B/bench/class $(call quote,$(or $(call setting,STUDENTS),50))
else
bench-class bench-similar:
	@echo "make $@ needs Linux." >&2; exit 2
endif
