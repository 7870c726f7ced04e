#include "support/program.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUTPUT_FILE "program-output"
#define MESSAGE_FILE "program-messages"

static ARRAY(json_t *) results;

pid_t start_program(const char *const *arguments, const char *terminal) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, write_file(OUTPUT_FILE, ""), O_WRONLY, 0);
    write_file(MESSAGE_FILE, "");
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, terminal ? terminal : MESSAGE_FILE, O_WRONLY | O_NOCTTY, 0);
    pid_t process;
    const int failure = posix_spawnp(&process, arguments[0], &files, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&files);
#ifdef PRILL_BUNDLED // scripts/test installs every tool, but a bundle can install none
    if (failure == ENOENT && strcmp(arguments[0], PRILL_PROGRAM) != 0)
        cr_skip_test("%s is not installed", arguments[0]);
#endif
    cr_assert_eq(failure, 0, "cannot start %s: %s", arguments[0], strerror(failure));
    return process;
}

outcome finish_program(pid_t process) {
    int status;
    cr_assert_eq(waitpid(process, &status, 0), process);
    cr_assert(WIFEXITED(status), "killed by signal %d: %s", WTERMSIG(status), read_file(MESSAGE_FILE));
    const char *messages = read_file(MESSAGE_FILE), *notice = strstr(messages, COMPILING_NOTICE);
    if (notice)
        messages = formatted("%.*s%s", (int)(notice - messages), messages, notice + strlen(COMPILING_NOTICE));
    return (outcome){WEXITSTATUS(status), read_file(OUTPUT_FILE), messages};
}

json_t *json_result(outcome run) {
    cr_assert_eq(run.exit_code, 0, "%s", run.messages);
    json_t *result = json_loads(run.output, JSON_REJECT_DUPLICATES, NULL);
    cr_assert(json_is_object(result), "%s", run.output);
    cr_assert_eq(ARRAY_PUSH(results, result, NULL), PRILL_OK);
    return result;
}

double json_field(const json_t *result, const char *name) {
    const json_t *field = json_object_get(result, name);
    cr_assert(json_is_number(field), "%s is not a number", name);
    return json_number_value(field);
}
