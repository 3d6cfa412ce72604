# nextok. `make help` lists the commands; docs/architecture.md explains the build.
# Keep to GNU make 3.81, which macOS ships.

CFLAGS ?= -O2
PREFIX ?= /usr/local

# A variant is a second build of everything, in a folder of its own.
VARIANT =
VARIANT_FLAGS_sanitize = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
VARIANT_FLAGS_coverage = -O0 --coverage -DNEXTOK_COVERAGE
VARIANT_FLAGS_strict = -Wconversion -Werror
B := build$(if $(VARIANT),/$(VARIANT))

include grader/setup/settings.mk
# make expands a $ in whatever it exports, and these hold users' own text. Since 4.4 it also exports
# to $(shell), so this comes before any, such as the one that lists the sampler's settings.
unexport $(takes.grade) $(takes.class-one) $(settings.generate)
unexport $(if $(filter generate,$(MAKECMDGOALS)),$(settings.sampler))

# A copy that came through Windows without its .gitattributes has line ends with which no script runs.
ifneq ($(if $(wildcard build/have),$(filter update,$(MAKECMDGOALS)),first),)
$(shell grep -ls "$$(printf '\r')" grader/setup/*.* grader/core/run/*.sh grader/student/*.sh | \
        while read -r file; do tr -d '\r' <"$$file" >"$$file.new" && mv -f "$$file.new" "$$file"; done)
endif

.DEFAULT_GOAL := grade
.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: help clean programs
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(word 2,$(MAKECMDGOALS))$(MAKELEVEL),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif

# $(call quote,text): one shell word.
quote = '$(subst ','\'',$1)'
# $(call setting,NAME): the value that NAME was given on the command line, never the environment's.
setting = $(if $(filter command,$(origin $1)),$(value $1))
# $(call option,--flag,NAME): --flag=value if the setting NAME was given.
option = $(if $(call setting,$2),$1=$(call quote,$(call setting,$2)))
# $(call switch,--flag,NAME): --flag if the setting NAME was given as on.
switch = $(if $(filter $(settings.on),$(call setting,$2)),$1)
# $(call given,NAMES): NAME=value, for a shell, for each of them that was given.
given = $(strip $(foreach .name,$1,$(call option,$(.name),$(.name))))
# $(call objects,sources), $(call needs,groups of grader/setup/packages.txt)
objects = $(patsubst %.c,$B/obj/%.o,$1)
# Installing asks only for the library's packages: a cross compiler seldom has those of the grader.
.only_installing := $(if $(filter-out install uninstall,$(MAKECMDGOALS)),,$(MAKECMDGOALS))
needs = $(addprefix build/have/,$(if $(.only_installing),$(1:student=library),$1))
# Use these three only in variables set with =, so that they run only when something is built.
packages = $(shell $(call given,PATH PKG_CONFIG $(filter PKG_CONFIG_%,$(.VARIABLES))) \
                   sh grader/setup/packages.sh $1)
package_flags = $(patsubst -I%,-isystem %,$(call packages,--cflags $1))
package_libs = $(call packages,--libs $1) $(LDLIBS)

Q := $(if $(call switch,on,VERBOSE),,@)
SYSTEM := $(if $(wildcard /System/Library/CoreServices),darwin,linux)
BASE_FLAGS = -std=c11 -Wall -Wextra -ffp-contract=off -Ilib/include
# A rule sets FLAGS and LIBS for its own targets.
COMPILE = $(CC) $(BASE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(VARIANT_FLAGS_$(VARIANT)) $(FLAGS)
# Outputs are moved into place, since make would take what a killed compiler left for a whole file.
INTO_OBJECT = -MMD -MP -MT $@ -MF $@.dnew -c $< -o $@.new && mv -f $@.dnew $(@:.o=.d) && mv -f $@.new $@
LINK = mkdir -p $(@D) && $(CC) $(CFLAGS) $(VARIANT_FLAGS_$(VARIANT)) $(LDFLAGS) \
       -o $@.new $(filter %.o %.a,$^) $(LIBS) -lm && mv -f $@.new $@

# $(call unit,FOLDER,sources,tree): one object, under $B/obj or $B/tree, for the folder's C files or
# for the sources given. A small file's time goes mostly on starting the compiler and reading headers,
# so this is three times as fast. The files must not share a private name. VARIANT=strict compiles
# them apart, to show that each also stands alone.
unit = $(call unit_of,$B/$(or $3,obj),$1,$(strip $(or $2,$(wildcard $1/*.c))))
unit_of = $(if $(filter strict,$(VARIANT)),$(patsubst %.c,$1/%.o,$3), \
            $(if $3,$(eval $(call unit_rule,$1/$2/all.unit,$3))$1/$2/all.unit.o))
# The list is kept, since a file that comes or goes need not be newer than the object.
define unit_rule
UNITS += $1.o
-include $(wildcard $1.mk)
.PHONY: $$(if $$(filter-out $$($1),$2)$$(filter-out $2,$$($1)),$1.c)
$1.c:
	@mkdir -p $$(@D) && printf '#include "%s"\n' $2 > $$@ && echo '$1 := $2' > $1.mk
$1.o: $1.c $2 | $(call needs,student)
	$$Q$$(COMPILE) -iquote . $$(INTO_OBJECT)
endef

# What parts share is defined first. A handout lacks the files for tests and benchmarks.
include lib/lib.mk $(wildcard grader/core/core.mk)

# make grade takes milliseconds, and reading every part and every object's headers would add to them.
# So a command that only grades reads only its own. New stubs bring in the updater's part as well.
.goals := $(or $(MAKECMDGOALS),$(.DEFAULT_GOAL))
.typed := $(foreach .name,$(.VARIABLES),$(if $(filter command,$(origin $(.name))),$(.name)))
ifeq ($(filter-out grade hint trace,$(.goals))$(word 2,$(.goals))$(filter-out $(takes.$(.goals)),$(.typed))$(wildcard .earlier-stubs.json),)
include grader/student/part.mk
DEPENDENCIES := $(wildcard $(UNITS:.o=.d))
else
include $(wildcard grader/tests/support.mk grader/bench/usual.mk)

# Each part brings its own commands, and a handout has only the student's parts. No part uses what
# another defines, so they can be read in any order. A part adds to
#   PROGRAMS  what `make programs` builds, and `make lint` builds again with strict warnings
#   TESTS     Check programs that `make test` runs from this folder
#   BENCHES   phony targets that `make bench` runs, one at a time
PARTS := $(wildcard lib/*/part.mk grader/*/part.mk grader/student/*/part.mk)
include $(PARTS)

# The rest of this file acts on those lists.
-include grader/project.mk
DEPENDENCIES := $(wildcard $(foreach depth,*/* */*/* */*/*/* */*/*/*/*,$B/obj/$(depth).d $B/worker/$(depth).d))
endif

include grader/setup/check.mk

programs: $(filter-out $(TESTS),$(PROGRAMS))

help: ## List these commands
	@awk -f grader/setup/help.awk $(filter-out %.d,$(MAKEFILE_LIST))

clean: ## Remove everything built; your exercises stay
	rm -rf build

# A compiler or flags that are typed, and are not those typed before, make everything again.
TOOLCHAIN := $(call given,CC CFLAGS CPPFLAGS LDFLAGS LDLIBS WASM_CC WASM_FLAGS)
ifneq ($(TOOLCHAIN),)
TOOLCHAIN_STAMP := $B/toolchain
-include $(wildcard $(TOOLCHAIN_STAMP).mk)
ifneq ($(TOOLCHAIN),$(value TOOLCHAIN_BEFORE))
.PHONY: $(TOOLCHAIN_STAMP)
endif
$(UNITS) $(WORKER_OBJECTS) $B/bin/toolchain.txt $(TREE_PLUGINS) $(ENGINE_OBJECTS): $(TOOLCHAIN_STAMP)
$(TOOLCHAIN_STAMP):
	@mkdir -p $(@D) && touch $@
	@printf '%s\n' 'define TOOLCHAIN_BEFORE' $(call quote,$(TOOLCHAIN)) endef > $@.mk
endif

$B/obj/%.o: %.c $(TOOLCHAIN_STAMP) | $(call needs,student)
	@mkdir -p $(@D)
	$Q$(COMPILE) $(INTO_OBJECT)

.PRECIOUS: build/have/%
build/have/%: grader/setup/packages.txt
	@sh grader/setup/packages.sh $*
	@mkdir -p $(@D) && touch $@

# Saying that these need no making spares make a search for rules.
$(DEPENDENCIES): ;
-include $(DEPENDENCIES)
