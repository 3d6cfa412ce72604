# The grader's core, the worker and the lessons' pictures: all that any grading needs.

GRADER_PACKAGES = glib-2.0 jansson inih check $(SANDBOX_PACKAGES)
GRADER_FLAGS = -D_GNU_SOURCE -Igrader -Igrader/include -Ilib $(call package_flags,$(GRADER_PACKAGES))
# Plug-ins call back into the program that loads them, hence -rdynamic.
GRADER_LIBS = -rdynamic $(call package_libs,$(GRADER_PACKAGES)) -ldl
TIDY_FLAGS += $(GRADER_FLAGS) -Ilessons $(addprefix -I,$(dir $(wildcard lessons/*/lesson.json)))
# The analyser does not see g_autofree release anything, so GLib's allocators are hidden from it.
# make test-sanitize finds the real leaks.
TIDY_FLAGS += $(foreach name,malloc malloc0 malloc_n malloc0_n,-Dg_$(name)=untracked_$(name))

ifeq ($(SYSTEM),linux)
SYSTEM_SOURCE := grader/core/base/system_linux.c
SANDBOX_PACKAGES := libseccomp
PLUGIN_FLAGS := -shared
# ASan can hang a position-independent program where addresses are highly random. gcc's sanitizers
# start in half the time when linked statically, as clang's always are; -u brings in UBSan's handlers.
WORKER_LINK_FLAGS = -no-pie $(if $(findstring clang,$(shell $(CC) --version)),, \
    $(if $(findstring /,$(shell $(CC) -print-file-name=libasan.a)), \
      -static-libasan -static-libubsan -u __ubsan_handle_add_overflow_abort))
else
SYSTEM_SOURCE := grader/core/base/system_other.c
PLUGIN_FLAGS := -bundle -Wl,-undefined,dynamic_lookup
BASE_FLAGS += -D_DARWIN_C_SOURCE
endif

ORACLE_SOURCES := $(or $(filter-out %/absent.c,$(wildcard grader/core/oracle/*.c)),grader/core/oracle/absent.c)
# What a program of the grader's links.
CORE_BASE := $(call unit,lib/support) $(call unit,grader/core/base,$(SYSTEM_SOURCE) \
               $(filter-out grader/core/base/system_%,$(wildcard grader/core/base/*.c)))
CORE := $(CORE_BASE) $(call unit,lib/models/counting) $(call unit,grader/core/oracle,$(ORACLE_SOURCES)) \
        $(foreach layer,course cases edit run verdict,$(call unit,grader/core/$(layer)))

$(filter $B/obj/lib/%/all.unit.o,$(CORE)): FLAGS = $(LIB_FLAGS) $(call package_flags,jansson)
$B/obj/grader/%.o: FLAGS = $(GRADER_FLAGS)
# The grader spends its time waiting for the compiler, so optimising it would only slow its build.
$B/obj/grader/%.o $B/obj/lib/%/all.unit.o: CFLAGS = -Og
# These have no long loops of their own, and a first `make grade` waits for them.
$(patsubst %,$B/obj/%/all.unit.o,lib/models/counting grader/student \
    $(addprefix grader/core/,course run verdict)): CFLAGS = -O0

# The archive's date tells the caches of a new grader.
$B/libgrader.a: $(CORE)
	$Qrm -f $@.new && $(AR) rcs $@.new $^ && mv -f $@.new $@
# A program calls this to link all of the core, since plug-ins use parts that it does not.
LINK_WITH_CORE = mkdir -p $(@D) && $(CC) $(VARIANT_FLAGS_$(VARIANT)) $(LDFLAGS) -o $@.new \
                 $(filter %.o,$^) $(CORE) $(LIBS) \
                 $(if $(filter $(PACK),$^),$(PACK_LIBS)) $(if $(filter $(MARKDOWN),$^),$(MARKDOWN_LIBS)) \
                 $(GRADER_LIBS) -lm && mv -f $@.new $@

# $(call program,bin/NAME,FOLDER,more to link): a program made of a folder's C files and the core.
# Its unit may stand in place of the folder.
program = $(eval $(program_rule))
define program_rule
PROGRAMS += $B/$1
$B/$1: $(or $(filter %.o,$2),$(call objects,$(wildcard $2/*.c))) $3 $B/libgrader.a
	$$Q$$(LINK_WITH_CORE)
endef

# The top layer, which writes handouts and zips, is linked apart, since it alone needs libarchive
# and a first `make grade` need not wait for it.
PACK := $(call objects,$(wildcard grader/core/pack/*.c))
PACK_LIBS = $(call package_libs,libarchive)
$B/obj/grader/core/pack/bundle.o: FLAGS = $(GRADER_FLAGS) $(call package_flags,libarchive)
$B/obj/grader/core/pack/bundle.o: | $(call needs,archive)

# Markdown is read by cmark, which only the instructor's programs need.
MARKDOWN := $(call objects,$(wildcard grader/core/markdown/*.c))
MARKDOWN_FLAGS = $(call package_flags,libcmark-gfm)
MARKDOWN_LIBS = $(call package_libs,libcmark-gfm) -lcmark-gfm-extensions
$(MARKDOWN): FLAGS = $(GRADER_FLAGS) $(MARKDOWN_FLAGS)
$(MARKDOWN): | $(call needs,site)

# The worker has the exercise's sanitizers in every variant.
SANITIZERS := -fsanitize=address,undefined
WORKER_OBJECTS := $(call unit,grader/worker,$(wildcard grader/worker/*.c) $(SYSTEM_SOURCE) \
                    lib/support/rank.c,worker)
$B/worker/%.o: COMPILE = $(CC) $(BASE_FLAGS) $(CPPFLAGS) -O1 -fPIC $(GRADER_FLAGS) -Ilessons \
                         $(if $(filter sanitize,$(VARIANT)),,$(VARIANT_FLAGS_$(VARIANT)))
$B/worker/%.o: %.c | $(call needs,student)
	@mkdir -p $(@D)
	$Q$(COMPILE) $(INTO_OBJECT)
$B/bin/toolchain.txt: grader/setup/toolchain.sh $(wildcard grader/worker/*.c) | $(call needs,student)
	@mkdir -p $(@D)
	$Qsh $< $(CC) > $@.new && mv -f $@.new $@
$B/bin/worker: $B/bin/toolchain.txt $(WORKER_OBJECTS)
	@mkdir -p $(@D)
	$Q$(CC) $(SANITIZERS) $(WORKER_LINK_FLAGS) $(if $(filter coverage,$(VARIANT)),--coverage) \
	    $(LDFLAGS) -rdynamic -o $@.new $(WORKER_OBJECTS) \
	    $(if $(SANDBOX_PACKAGES),$(call package_libs,$(SANDBOX_PACKAGES))) -ldl -lm && mv -f $@.new $@

$B/plugins/%.so: %.c $(wildcard grader/include/*.h lib/include/nextok/*.h) | $(call needs,student)
	@mkdir -p $(@D)
	$Q$(COMPILE) -O0 -Igrader/include -Ilessons -Ilessons/$(notdir $(*D)) -fPIC $(PLUGIN_FLAGS) \
	    $< -o $@.new -lm && mv -f $@.new $@
# A figures.c may include its lesson's solution.
$(foreach .file,$(wildcard solutions/*/*.c),$(eval $B/plugins/$(dir $(.file))figures.so: $(.file)))

TREE_PLUGINS := $(patsubst %.c,$B/plugins/%.so,$(wildcard lessons/*/tree.c))

# The interpreter and the search are linked only by the program that diagnoses. The search runs the
# interpreter millions of times, so that alone is optimised.
INTERPRETER_CORE := $(addprefix grader/core/interpret/,check.c evaluate.c execute.c memory.c)
DIAGNOSER_OBJECTS := $(call unit,grader/core/interpret/run,$(INTERPRETER_CORE)) \
    $(call unit,grader/core/diagnose) \
    $(call unit,grader/core/interpret,$(filter-out $(INTERPRETER_CORE),$(wildcard grader/core/interpret/*.c)))
$(firstword $(DIAGNOSER_OBJECTS)): CFLAGS = -O2
DIAGNOSER := $(if $(wildcard grader/diagnoser),$B/bin/diagnose)
$(if $(DIAGNOSER),$(call program,bin/diagnose,$(call unit,grader/diagnoser),$(DIAGNOSER_OBJECTS)))

# What a program that grades needs beside it when it runs.
GRADING := $(DIAGNOSER) $B/bin/worker $(TREE_PLUGINS)
PROGRAMS += $B/bin/worker $(TREE_PLUGINS)
# What a program that checks a lesson's figures needs as well.
AUTHOR := $B/bin/author $(GRADING) $(patsubst %.c,$B/plugins/%.so,$(wildcard solutions/*/figures.c))

# The options of grader/core/verdict/command.h.
SETTINGS = $(call option,--lesson,LESSON) $(call option,--from,FROM) $(call option,--json,JSON) \
           $(call option,--name,NAME) $(call switch,--strict,STRICT)
PACKING_SETTINGS = $(SETTINGS) $(call option,--out,OUT) $(call option,--assignment,ASSIGNMENT)
