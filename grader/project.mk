# Checks on the project itself.

.PHONY: test test-sanitize coverage-project bench lint lint-format lint-layers lint-strict lint-tidy dist

TEST_RUNS := $(addsuffix .run,$(filter-out $(if $(filter linux,$(SYSTEM)),,$(LINUX_TESTS)),$(TESTS)))
.PHONY: run-tests $(TEST_RUNS)
# The longest start first, so that none is left to run alone at the end. The lessons' test compiles
# every mistake, which the tests after it then find done.
run-tests: $(foreach name,lessons guards machine tools update credit edits handout author cases,$(filter %_$(name).run,$(TEST_RUNS))) $(TEST_RUNS)

# Some tests sleep while the grader waits for a stalled worker, so one more job keeps the cores busy.
ifeq ($(MAKECMDGOALS:test-sanitize=test) $(MAKELEVEL),test 0)
MAKEFLAGS += -j$(shell expr "$$(getconf _NPROCESSORS_ONLN)" + 1)
endif

# Every package is asked for at once, before any part asks for its own.
test: ## Run the project's own tests; ALL=1 adds the slower sweeps
	@sh grader/setup/packages.sh student debug coverage live instructor archive site xml cxx cmake unzip export git
	@$(MAKE) run-tests

# A stray CK_ variable could make Check run no test at all.
$(TEST_RUNS): %.run: % programs
	@env -u CK_RUN_SUITE -u CK_RUN_CASE -u CK_INCLUDE_TAGS -u CK_EXCLUDE_TAGS -u CK_FORK \
	    -u MAKEFLAGS -u MAKELEVEL -u MFLAGS -u NEXTOK_INSTALL -u LC_ALL LC_COLLATE=C \
	    NEXTOK_SWEEPS=$(if $(VARIANT)$(call switch,all,ALL),yes,no) \
	    $< > $<.log 2>&1; status=$$?; cat $<.log; exit $$status

# The browser also works the page of make watch.
test-site: $B/bin/grader $(GRADING)

test-sanitize: ## Run the project's tests and sweeps under ASan and UBSan
	@$(MAKE) test VARIANT=sanitize

coverage-project: | $(call needs,coverage) ## Show which lines of lib/ and grader/ the tests reach
	@find build/coverage -name '*.gcda' -delete 2>/dev/null || :
	@$(MAKE) test VARIANT=coverage
	@find build/coverage -name '*.gcda' \( -path '*/tests/*' -o -path '*/plugins/*' -o -path '*/solutions/*' \) -delete
	@sh grader/student/coverage.sh $(CC) build/coverage build/project-coverage files

bench: ## Compare the grader and the samplers with their peers
	@for bench in $(BENCHES); do $(MAKE) $$bench || exit; done

# Stubs are generated from the solutions, and exercises are the student's.
C_FILES = $(filter-out $(foreach file,$(wildcard exercises/*/*.c),$(file:exercises/%=lessons/%)), \
            $(shell find lib grader lessons solutions -name '*.[ch]' | sort))

lint: lint-format lint-layers lint-strict lint-tidy ## Check layout, layers, strict warnings and clang-tidy

lint-format: | $(call needs,lint)
	@$(call packages,--llvm clang-format) --dry-run -Werror $(C_FILES)

lint-layers:
	@$(MAKE) -pq help VARIANT= | awk -f grader/lint/layers.awk $(filter lib/% grader/%,$(C_FILES)) -

# The same objects show any files that call each other in a circle.
lint-strict:
	@$(MAKE) -s programs VARIANT=strict
	@sh grader/lint/circles.sh build/strict $(filter %.c,$(C_FILES))

# make lint-tidy ONLY=lib/support checks the files under one path. Each file gets its own process:
# the analyser keeps the addresses of names from file to file, and then takes one call for another.
lint-tidy: | $(call needs,lint student instructor live site)
	@printf '%s\n' $(BASE_FLAGS) $(TIDY_FLAGS) > build/tidy-flags
	@printf '%s\n' $(filter-out $(TIDY_SKIP),$(filter $(call setting,ONLY)%.c,$(C_FILES))) | \
	    xargs -n 1 -P $$(getconf _NPROCESSORS_ONLN) sh -c 'report=$$("$$0" --quiet "$$@" -- \
	    $$(cat build/tidy-flags) 2>&1) || { echo "$$report"; exit 1; }' $(call packages,--llvm clang-tidy)

TIDY_FLAGS += -D_GNU_SOURCE $(call package_flags,check jansson)

dist: ## Pack the committed tree as build/nextok.tar.gz
	@mkdir -p build && git archive --prefix=nextok/ -o build/nextok.tar.gz HEAD
	@echo "Wrote build/nextok.tar.gz"
