# Bringing a student's copy up to date.

.PHONY: update

PROGRAMS += $B/bin/update $B/bin/stubs

# Of the core, these need only the base, the top layer and bare stubs, so an update can mend the rest.
STUBS_OBJECTS := $(call objects,grader/student/update/stubs.c grader/core/edit/bare.c grader/core/edit/tokens.c) \
                 $(CORE_BASE) $(filter-out %/bundle.o,$(PACK))

$B/bin/stubs: LIBS = $(call package_libs,glib-2.0 jansson $(SANDBOX_PACKAGES))
$B/bin/stubs: $(call objects,grader/student/update/stubs_main.c) $(STUBS_OBJECTS)
	$Q$(LINK)

$B/obj/grader/student/update/source.o: FLAGS = $(GRADER_FLAGS) $(call package_flags,libarchive)
$B/obj/grader/student/update/source.o: | $(call needs,archive)
$B/bin/update: LIBS = $(call package_libs,glib-2.0 jansson $(SANDBOX_PACKAGES) libarchive)
$B/bin/update: $(call objects,grader/student/update/main.c grader/student/update/source.c \
                 grader/core/pack/bundle.c) $(STUBS_OBJECTS)
	$Q$(LINK)

update: $B/bin/update ## Bring this copy to the latest handout [FROM=folder, zip or git URL] [OUT=another copy]
	@$B/bin/update $(call option,--from,FROM) $(call option,--out,OUT)

# See stubs.h. Until a stub has changed, this costs make grade nothing.
ifneq ($(wildcard .earlier-stubs.json),)
grade watch hint: | build/stubs/seen
build/stubs/seen: .earlier-stubs.json | $B/bin/stubs
	@$B/bin/stubs >&2
	@mkdir -p $(@D) && touch $@
endif
