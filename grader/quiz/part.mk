# Quizzes, from the questions under solutions/.

.PHONY: quiz test-quiz

QUIZ_FLAGS = $(MARKDOWN_FLAGS) $(call package_flags,libxml-2.0)
TIDY_FLAGS += $(QUIZ_FLAGS)
QUIZ_OBJECTS := $(call unit,grader/quiz)
$(QUIZ_OBJECTS): FLAGS = $(GRADER_FLAGS) $(QUIZ_FLAGS)
$(QUIZ_OBJECTS): | $(call needs,site xml)

$(call program,bin/quiz,$(QUIZ_OBJECTS),$(PACK) $(MARKDOWN))
$(call tests,quiz,grader/quiz/tests)
$B/bin/quiz $B/tests/quiz_test_quiz: LIBS = $(call package_libs,libxml-2.0)
$B/obj/grader/quiz/tests/%.o: FLAGS = $(GRADER_FLAGS) $(QUIZ_FLAGS)
$B/obj/grader/quiz/tests/test_quiz.o: | $(call needs,site xml unzip)

quiz: $B/bin/quiz $B/bin/worker ## Write a quiz for paper, Moodle and Canvas: OUT=dir [ASSIGNMENT=name] [LESSON=01-03] [VERSIONS=30] [SEED=text]
	@$B/bin/quiz write $(PACKING_SETTINGS) $(call option,--versions,VERSIONS) $(call option,--seed,SEED)

check-lesson: $B/bin/quiz

QUIZ_PYTHON := build/venv-quiz/bin/python
build/venv-quiz/ready: grader/quiz/tests/requirements.txt | $(call needs,peers)
	@python3 -m venv $(@D) && $(QUIZ_PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

test-quiz: $B/bin/quiz $B/bin/worker build/venv-quiz/ready | $(call needs,cxx) ## Sit every version of every quiz question, rounding as a student would [VERSIONS=1000] [LESSON=05] [SEED=text]
	@$(QUIZ_PYTHON) -B grader/quiz/tests/audit.py $B/bin/quiz $(call option,--versions,VERSIONS) \
	    $(call option,--lesson,LESSON) $(call option,--seed,SEED)
