# Checks that stand in for the systems which the project is written for but not developed on. They
# run on Debian for x86-64. docs/systems.md says what each one shows.

.PHONY: test-macos test-unconfined test-arm lint-portable lint-workflows

MACOS_KIT := build/macos-kit
ARM_KIT := build/arm-kit
EVERY_LIBRARY = $(call needs,student live archive instructor site xml)

$(MACOS_KIT)/ready: grader/portability/macos-kit.sh grader/setup/packages.txt \
                    $(filter-out %Identifier,$(wildcard grader/portability/stand-ins/*)) \
                    | $(EVERY_LIBRARY) $(call needs,macos)
	@sh $< $(@D) && touch $@

test-macos: $(MACOS_KIT)/ready $B/bin/handout $(AUTHOR) ## Compile and link every program for both kinds of Mac
	@sh grader/portability/macos.sh $(MACOS_KIT) $B

test-unconfined: $(MACOS_KIT)/ready $B/bin/handout $(AUTHOR) model | $(call needs,coverage cxx cmake unzip git export) ## Run a student's commands as a Mac would; with ALL=1, make test too
	@sh grader/portability/unconfined.sh $(MACOS_KIT) $B $(call switch,all,ALL)

$(ARM_KIT)/ready: grader/portability/arm-kit.sh grader/setup/packages.txt
	@sh $< $(@D) && touch $@

test-arm: $(ARM_KIT)/ready | $(call needs,student neon) ## Grade, and run the tiny model, on 64-bit Arm under qemu
	@sh grader/portability/arm.sh $(ARM_KIT) $B

lint: lint-portable
lint-portable:
	@sh grader/portability/lint.sh

lint-workflows: $(MACOS_KIT)/ready ## Check the project's and the handout's workflows with actionlint
	@$(MACOS_KIT)/conda/bin/actionlint .github/workflows/*.yml grader/handout/templates/student/grade.yml
	@echo "actionlint accepts both workflows."
