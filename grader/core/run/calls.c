/* Calls to a compiled exercise. A worker that dies fails one call, and is replaced. */
#include "core/run/program.h"

#include "core/base/text.h"

#include <signal.h>
#include <sys/wait.h>

enum {
    MAX_QUESTIONS = 200 /* in one call, since the time spent answering is not the student's */
};

static GByteArray *encode(enum message_kind kind, const void *head, size_t head_size,
                          GBytes *const *values, size_t count)
{
    struct header header = {.kind = kind, .parts = (uint32_t)count + 1, .sizes = {head_size}};
    for (size_t i = 0; i < count; i++)
        header.sizes[i + 1] = values[i] ? g_bytes_get_size(values[i]) : 0;
    GByteArray *message = g_byte_array_new();
    g_byte_array_append(message, (const guint8 *)&header, sizeof header);
    g_byte_array_append(message, head, (guint)head_size);
    for (size_t i = 0; i < count; i++)
        if (values[i])
            g_byte_array_append(message, g_bytes_get_data(values[i], NULL),
                                (guint)header.sizes[i + 1]);
    return message;
}

static GByteArray *encode_call(const struct program *program, const struct call *call, unsigned how,
                               unsigned char paint)
{
    const struct function *function = call->function;
    struct request request;
    memset(&request, 0, sizeof request); /* its padding is sent too */
    request.paint = paint;
    request.counted = program->build != BUILD_FAST;
    request.milliseconds = (uint32_t)(program->worker.caps->call_ms / (how & CALL_HURRIED ? 5 : 1));
    g_strlcpy(request.name, function->name, sizeof request.name);
    for (size_t i = 0; i < function->count; i++) {
        request.sizes[i] = call->counts[i] * type_size(function->args[i].type);
        request.counts[i] = (uint32_t)call->counts[i];
        g_strlcpy(request.labels[i], function->args[i].label, sizeof request.labels[i]);
        request.writes[i] = function->args[i].writes;
    }
    return encode(MESSAGE_CALL, &request, sizeof request, call->in, function->count);
}

/* Until it has said that it is ready, a worker holds no student code, so any failure is ours. */
static bool await_worker(struct program *program, GError **error)
{
    struct worker *worker = &program->worker;
    if (!worker->pid &&
        !worker_start(worker, program->sandbox, program->folder, program->glue, error))
        return false;
    if (worker->greeted)
        return true;
    struct reply reply;
    worker_begin_call(worker);
    enum worker_event event = worker_exchange(worker, NULL, &reply);
    bool replied = event == WORKER_REPLY;
    g_autofree char *problem = replied ? reply_text(&reply) : NULL;
    /* Under ASan, Apple's malloc prints a notice as it starts, which would pass for a student's. */
    g_autofree char *printed = worker_take_prints(worker);
    worker->greeted = replied && !*problem;
    if (worker->greeted)
        return true;
    worker_stop(worker);
    if (event == WORKER_TIMEOUT || event == WORKER_STALLED)
        return fail_with(error,
                         "the worker hangs as it starts, in the compiler's AddressSanitizer. "
                         "That happens when the system is newer than the compiler, as macOS "
                         "26.4 is than older versions of Xcode. Update the compiler, and run "
                         "`make clean`");
    if (!replied && printed && strstr(printed, "Library not loaded"))
        return fail_with(error,
                         "the worker was built with a version of Xcode's tools, or of a library, "
                         "that has since been replaced. Run `make clean`, and try again");
    return fail_with(error, "the worker did not start: %s",
                     problem   ? problem
                     : printed ? printed
                               : "it gave no reason");
}

static void end_with(struct outcome *outcome, enum ending ending, const char *detail)
{
    char *copy = g_strdup(detail);
    char *printed = g_steal_pointer(&outcome->printed);
    const struct function *guessed = outcome->guessed;
    outcome_clear(outcome);
    *outcome =
        (struct outcome){.ending = ending, .detail = copy, .printed = printed, .guessed = guessed};
}

/* Where nobody knows a helper's answer, the call goes on with the bytes that the stack is filled
 * with. If two calls with different bytes both give the right result, the answer did not matter. */
static void guess_outputs(const struct call *question, unsigned char paint, struct outcome *answer)
{
    answer->ending = ENDING_RETURNED;
    for (size_t i = 0; i < question->function->count; i++) {
        const struct arg *arg = &question->function->args[i];
        size_t size = question->counts[i] * type_size(arg->type);
        char byte = (char)(arg->type == TYPE_BOOL ? paint != 0 : paint);
        answer->out[i] = arg->writes ? g_bytes_new_take(g_strnfill(size, byte), size) : NULL;
    }
}

/* Set *message to the answer to a harness's question, or else end the outcome. */
static bool answer(const struct program *program, const struct call *call,
                   const struct reply *reply, unsigned char paint, GByteArray **message,
                   struct outcome *outcome, GError **error)
{
    g_autofree char *name = reply_text(reply);
    bool offered = program->helpers.find && function_has_helper(call->function, name);
    const struct function *helper =
        offered ? program->helpers.find(program->helpers.data, name) : NULL;
    g_auto(Call) question = {0};
    g_auto(Outcome) result = {0};
    if (!helper || !reply_question(reply, helper, &question)) {
        end_with(outcome, ENDING_REFUSED, "it asked for a helper that is not on offer here");
        return true;
    }
    if (!program->helpers.answer(program->helpers.data, &question, &result, error))
        return false;
    if (result.ending == ENDING_NOT_RUN) {
        guess_outputs(&question, paint, &result);
        outcome->guessed = outcome->guessed ? outcome->guessed : helper;
    }
    if (result.ending == ENDING_RETURNED)
        *message = encode(MESSAGE_ANSWER, "", 0, result.out, helper->count);
    else
        end_with(outcome, ENDING_REFUSED, result.detail);
    return true;
}

/* The worker has gone without a word. */
static void explain_death(struct program *program, struct outcome *outcome, bool *doubtful)
{
    /* If it only shut the channel it is still there, and the kill below is ours. */
    siginfo_t info = {0};
    for (int tries = 0; tries < 200 && !info.si_pid; tries++) {
        waitid(P_PID, (id_t)program->worker.pid, &info, WEXITED | WNOHANG | WNOWAIT);
        g_usleep(info.si_pid ? 0 : 1000);
    }
    int status = worker_stop(&program->worker);
    g_autofree char *missing =
        outcome->printed ? text_match(outcome->printed, "undefined symbol: (\\w+)") : NULL;
    if (missing)
        end_with(outcome, ENDING_UNDEFINED, missing);
    else if (outcome->printed && strstr(outcome->printed, "missing symbol called")) /* macOS */
        end_with(outcome, ENDING_UNDEFINED,
                 "it calls a function that it declares but does not define");
    else if (WIFEXITED(status))
        end_with(outcome, ENDING_EXITED, "");
    else
        end_with(outcome, ENDING_CRASHED, "it damaged the program around it");
    /* Confined code cannot send a signal, so this one came from the machine. */
    *doubtful =
        info.si_pid && WIFSIGNALED(status) &&
        (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGXCPU);
}

/* Run a call to its end. *doubtful says that the machine may be to blame for the outcome. */
static bool attempt(struct program *program, const struct call *call, unsigned how,
                    unsigned char paint, struct outcome *outcome, bool *doubtful, GError **error)
{
    if (!await_worker(program, error))
        return false;
    struct worker *worker = &program->worker;
    worker_begin_call(worker);
    GByteArray *message = encode_call(program, call, how, paint);
    enum worker_event event = WORKER_REPLY;
    for (int questions = 0; message; questions++) {
        struct reply reply;
        event = worker_exchange(worker, message, &reply);
        g_clear_pointer(&message, g_byte_array_unref);
        if (event != WORKER_REPLY)
            break;
        if (reply.header.kind != MESSAGE_ASK)
            event = reply_outcome(&reply, call, outcome) ? WORKER_REPLY : WORKER_GARBLED;
        else if (questions == MAX_QUESTIONS)
            end_with(outcome, ENDING_REFUSED, "it called its helpers hundreds of times");
        else if (!answer(program, call, &reply, paint, &message, outcome, error))
            return false;
    }
    outcome->printed = worker_take_prints(worker);
    *doubtful = event == WORKER_STALLED || event == WORKER_STARVED;
    if (event == WORKER_CLOSED)
        explain_death(program, outcome, doubtful);
    else if (event == WORKER_GARBLED)
        end_with(outcome, ENDING_CRASHED, "it wrote into the grader's own channel");
    else if (event != WORKER_REPLY)
        end_with(outcome,
                 event == WORKER_TIMEOUT   ? ENDING_TIMEOUT
                 : event == WORKER_MEMORY  ? ENDING_MEMORY
                 : event == WORKER_STALLED ? ENDING_STALLED
                                           : ENDING_NOT_RUN,
                 "");

    enum ending ending = outcome->ending;
    if (ending != ENDING_RETURNED && ending != ENDING_BLANK && ending != ENDING_UNDEFINED &&
        ending != ENDING_CHANGED_INPUT)
        worker_stop(worker);
    return true;
}

static bool call_painted(struct program *program, const struct call *call, unsigned how,
                         unsigned char paint, struct outcome *outcome, GError **error)
{
    bool doubtful = false;
    if (!attempt(program, call, how, paint, outcome, &doubtful, error))
        return false;
    if (!doubtful)
        return true;
    outcome_clear(outcome);
    if (!attempt(program, call, how, paint, outcome, &doubtful, error))
        return false;
    return !doubtful || outcome->ending == ENDING_STALLED ||
           fail_with(error,
                     "the machine killed or starved the worker twice; is it short of memory?");
}

bool program_call(struct program *program, const struct call *call, unsigned how,
                  struct outcome *outcome, GError **error)
{
    if (!call_painted(program, call, how, GARBAGE_BYTE, outcome, error))
        return false;
    if (!(how & CALL_PRINTS))
        g_clear_pointer(&outcome->printed, g_free);
    bool twice = how & CALL_TWICE || (how & CALL_JUDGED && outcome->guessed);
    bool repeatable = outcome->ending == ENDING_RETURNED || outcome->ending == ENDING_CRASHED;
    if (!(twice ? repeatable : how & CALL_JUDGED && outcome->leaked > 0))
        return true;

    g_auto(Outcome) again = {0};
    if (!call_painted(program, call, how, twice ? 0 : GARBAGE_BYTE, &again, error))
        return false;
    outcome->leaked = outcome->leaked ? again.leaked : 0;
    if (twice && !outcomes_agree(call, outcome, &again))
        outcome->ending = ENDING_UNSTEADY;
    return true;
}
