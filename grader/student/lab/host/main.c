/* Usage: lab-host order|run FOLDER NAME=value..., from the top of the course. Messages come and go
 * on standard input, and the lab's text goes to standard output. */
#include "core/base/system.h"
#include "student/lab/host/host.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void lab_needs(const char *functions)
{
    host_expect(false, "lab_needs");
    g_auto(GStrv) names = g_strsplit_set(functions, " ,", -1);
    for (char **name = names; *name; name++)
        if (**name)
            g_ptr_array_add(host.order->functions, g_strdup(*name));
}

void lab_needs_whole_vocabulary(void)
{
    host_expect(false, "lab_needs_whole_vocabulary");
    host.order->whole_vocabulary = true;
}

void lab_start(void)
{
    host_expect(false, "lab_start");
    settings_check();
    if (host.ordering) {
        order_send(host.channel, host.order);
        host_end((struct lab_message){.kind = LAB_DONE}, NULL, 0);
    }
    host.started = true;
    models_print();
    settings_print();
    sampler_warn();
    fputc('\n', lab_output);
    watch_start();
}

static void silence(int descriptor)
{
    int nothing = open("/dev/null", O_RDWR);
    if (nothing < 0 || dup2(nothing, descriptor) < 0)
        _exit(EXIT_FAULT);
    close(nothing);
}

static void enter_folder(const char *folder)
{
    if (chdir(folder) != 0)
        lab_refuse("%s: %s", folder, g_strerror(errno));
}

/* Open every file and model that the lab will need, and then confine this process. */
static void confine_and_load(const char *folder)
{
    struct lab_message message;
    g_autofree char *text = host_receive(&message);
    GError *error = NULL;
    host.order = order_parse(text, &error);
    if (!host.order)
        lab_refuse("%s", error->message);
    settings_read_files();
    models_open();
    host_load_glue();
    /* Some operations on _Atomic objects are in a library of their own, where the system has it. */
    (void)dlopen("libatomic.so.1", RTLD_LAZY | RTLD_GLOBAL);
    silence(STDERR_FILENO);
    enter_folder(folder);

    struct confinement confinement = {
        .kind = (enum confinement_kind)host.order->confinement,
        .user = (uid_t)host.order->user,
        .canary = host.order->canary,
        .start_threads = models_start_threads,
    };
    const char *problem = system_confine(&confinement);
    if (problem)
        lab_refuse("The lab cannot be confined: %s.", problem);
    host_load_exercises();
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return EXIT_FAULT;
    host.ordering = strcmp(argv[1], "order") == 0;
    host.settings = argv + 3;
    host.channel = dup(STDIN_FILENO);
    lab_output = fdopen(dup(STDOUT_FILENO), "w");
    static char buffer[BUFSIZ];
    if (host.channel < 0 || !lab_output || setvbuf(lab_output, buffer, _IOLBF, sizeof buffer) != 0)
        return EXIT_FAULT;
    silence(STDIN_FILENO);
    silence(STDOUT_FILENO);
    watch_prepare();

    g_autofree char *folder = g_canonicalize_filename(argv[2], NULL);
    if (host.ordering)
        host.order = record_new(&order_schema);
    else
        confine_and_load(folder);
    const char *here = host.ordering ? folder : ".";
    host_load(lab_format("%s/" ABSENT_OBJECT, here), RTLD_NOW | RTLD_GLOBAL);
    void *lab = host_load(lab_format("%s/" LAB_OBJECT, here), RTLD_LAZY | RTLD_LOCAL);
    int (*lab_main)(void) = (int (*)(void))dlsym(lab, "main");
    if (!lab_main)
        lab_refuse("The lab has no main.");
    int code = lab_main();
    if (!host.started)
        lab_refuse("The lab ended without calling lab_start.");
    host_end((struct lab_message){.kind = LAB_DONE, .number = code != 0}, NULL, 0);
}
