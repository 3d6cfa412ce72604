# The student's commands.

.PHONY: grade watch hint trace reset debug coverage

$(call program,bin/grader,$(call unit,grader/student))
# The diagnoser has the longest compiles, so it starts first.
STUDENT := $(DIAGNOSER) $B/bin/grader $(GRADING)
TIDY_FLAGS += -Igrader/student/standalone

grade: ## Grade your exercises [LESSON=05] [FROM=dir] [JSON=file] [STRICT=1]
watch: ## Grade each lesson as you save it
hint: ## Give the next hint for the function that you are stuck on [LESSON=05]
trace: ## Show your variables, pass by pass, on the case that fails [LESSON=05]
reset: ## Start a lesson again, keeping a copy of your work: LESSON=05 [HARD=1]
debug: | $(call needs,debug) ## Open the failing case in gdb or lldb [LESSON=05]
coverage: | $(call needs,coverage) ## Show which of your lines the tests reach [LESSON=05]

grade watch hint trace reset debug coverage: $(STUDENT)
	@$B/bin/grader $@ $(SETTINGS) $(call switch,--hard,HARD)
