/* make install, as a user and a packager meet it, in a folder outside the checkout. */
#include "registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The variant of the build, and the flags that a program needs to link with it. */
#ifndef BUILT_AS
#define BUILT_AS ""
#define BUILT_WITH ""
#endif

#define MAKE "make -s VARIANT=" BUILT_AS " "
#define BLOCK(kind) \
    "tr -d '\\r' <docs/library.md | sed -n '/^```" kind "$/,/^```$/p' | grep -v '^```'"

static char folder[] = "/tmp/nextok-install-XXXXXX";

/* Run a script, in which $T is the folder and $P the prefix. */
static void run(const char *script)
{
    char command[2048];
    snprintf(command, sizeof command,
             "set -e; T='%s'; P=\"$T/my prefix\"; export PKG_CONFIG_PATH=\"$P/lib/pkgconfig\"; %s",
             folder, script);
    ck_assert_msg(system(command) == 0, "this failed: %s", script);
}

static void install(void)
{
    ck_assert_ptr_nonnull(mkdtemp(folder));
    run(MAKE "install PREFIX=\"$P\" >/dev/null");
    run(BLOCK("c") " >$T/example.c; " BLOCK(
        "text") " >$T/expected; cp $T/example.c $T/example.cpp");
}

static void remove_folder(void)
{
    run("rm -rf \"$T\"");
}

FIXTURE(install, remove_folder)

TEST(the_manuals_example_builds_with_pkg_config_from_c_and_cxx)
{
    run("cd $T; for compile in 'cc -std=c11 example.c' 'c++ -std=c++11 example.cpp'; do "
        "eval \"$compile -Wall -Wextra -pedantic -Werror " BUILT_WITH
        " $(pkg-config --cflags --libs nextok) -o example\"; ./example | cmp - expected; done");
}

/* The prefix is moved first, to show that the package holds no path of its own. */
TEST(it_builds_with_cmake_shared_and_static_and_versions_are_checked)
{
    run("cd $T; mv \"$P\" 'moved prefix'; cp \"$OLDPWD/lib/tests/cmake/CMakeLists.txt\" .; "
        "cmake -B b -DCMAKE_PREFIX_PATH=\"$T/moved prefix\" -DCMAKE_C_FLAGS='" BUILT_WITH "' >log; "
        "cmake --build b >log; b/shared | cmp - expected; rm moved*/lib/libnextok.*[ob]*; "
        "b/static | cmp - expected; b/everything");
}

TEST(the_man_page_needs_no_program_from_a_cross_compiler)
{
    run("CC=false " MAKE "B=$T/b $T/b/man/nextok.1; grep -q 'top\\\\-k' $T/b/man/nextok.1");
}

TEST(the_samplers_link_with_libm_alone)
{
    run("cd $T; cc example.c " BUILT_WITH " -I\"$P/include\" \"$P/lib/libnextok.a\" -lm -o static; "
        "./static | cmp - expected");
}

TEST(the_libraries_export_only_nt_names)
{
    run("nm -g \"$P/lib/libnextok.a\" | awk 'NF == 3 && $2 != \"U\" { print $3 }' >$T/names; "
        "grep -q nt_sampler_pick $T/names; ! grep -Ev '^(_?nt_|_+odr_asan)' $T/names");
#ifdef __linux__
    run("nm -D --defined-only \"$P/lib/libnextok.so\" | awk '{ print $3 }' | sort >$T/names; "
        "cat \"$P\"/include/nextok/*.h | grep -o 'nt_[a-z0-9_]*(' | tr -d '(' | sort -u | "
        "diff - $T/names");
#endif
}

TEST(the_command_finds_its_data)
{
    run("cd $T; \"$P/bin/nextok\" explore parcel | grep -q refund; "
        "test -s \"$P/share/man/man1/nextok.1\"");
}

TEST(destdir_stages_the_files_and_uninstall_removes_them)
{
    run(MAKE "install DESTDIR=$T/stage PREFIX=/opt/nextok >/dev/null; "
             "grep -qx prefix=/opt/nextok $T/stage/opt/nextok/lib/pkgconfig/nextok.pc");
    run(MAKE "uninstall DESTDIR=$T/stage PREFIX=/opt/nextok >/dev/null; "
             "test -z \"$(find $T/stage ! -type d)\"");
}
