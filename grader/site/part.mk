# The course as static pages. docs/site.md describes them.

.PHONY: site test-site bench-site

SITE := $B/site
SITE_OBJECTS := $(call objects,$(filter-out %/main.c,$(wildcard grader/site/*.c)))
SITE_TESTS := $(patsubst grader/site/tests/%.c,$B/tests/site/%,$(wildcard grader/site/tests/test_*.c))
NATIVE_PICKS := $B/tests/site/picks
PROGRAMS += $B/bin/site $(SITE_TESTS) $(NATIVE_PICKS)
TESTS += $(SITE_TESTS)

SITE_FLAGS = $(call package_flags,libcmark-gfm) -DSITE_PROGRAM='"$B/bin/site"'
SITE_LIBS = $(call package_libs,libcmark-gfm) -lcmark-gfm-extensions
TIDY_FLAGS += $(SITE_FLAGS)
$B/obj/grader/site/%.o: FLAGS = $(GRADER_FLAGS) $(SITE_FLAGS)
$(call objects,$(wildcard grader/site/*.c grader/site/tests/*.c)): | $(call needs,site)

$B/bin/site $(SITE_TESTS): LIBS = $(SITE_LIBS)
$B/bin/site: $(call objects,grader/site/main.c) $(SITE_OBJECTS) $(DECODING_OBJECTS) $B/libgrader.a
	$Q$(LINK_WITH_CORE)
$(SITE_TESTS): $B/tests/site/%: $B/obj/grader/site/tests/%.o $(SITE_OBJECTS) $B/libgrader.a \
               $(call objects,$(ENGINE_SOURCES) lib/tests/main.c) $(DECODING_OBJECTS)
	$Q$(LINK_WITH_CORE)
$(NATIVE_PICKS): LIBS = $(SUPPORT_LIBS)
$(NATIVE_PICKS): $(call objects,grader/site/tests/picks.c) $(LIBRARY)
	$Q$(LINK)

site: $B/bin/site $(ENGINE) ## Write the course as static pages in build/site/ [ASSIGNMENT=name] [LESSON=01-03]
	@rm -rf $(SITE)
	@$B/bin/site $(ENGINE) $(SITE) $(call option,--assignment,ASSIGNMENT) $(call option,--lesson,LESSON)

# Playwright drives the system's Chromium, so it downloads no browser.
SITE_PYTHON := build/venv-site/bin/python
build/venv-site/ready: grader/site/tests/requirements.txt | $(call needs,browser)
	@python3 -m venv $(@D) && $(SITE_PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

test-site: site $(NATIVE_PICKS) build/venv-site/ready ## Work every page and explorer in Chromium
	@NEXTOK_BUILD=$B $(SITE_PYTHON) -B -m unittest discover -s grader/site/tests

BENCHES += bench-site
bench-site: site build/venv-site/ready ## Time each explorer's redraw in Chromium
	@NEXTOK_BUILD=$B $(SITE_PYTHON) -B grader/site/tests/bench.py
