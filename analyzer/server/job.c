#include "analyzer/server/job.h"

#include "analyzer/driver/work/workers.h"
#include "analyzer/server/answers.h"
#include "analyzer/server/project.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool job_start(Job *job, const Options *options, const char *workspace, const Documents *documents,
               Document *document)
{
    int pipe = -1;
    pid_t child = fork_with_socket(&pipe);
    if (child == 0) {
        // The editor reads standard output, so whatever the child prints must go to standard error.
        if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
            _exit(EXIT_FAILURE);
        Arena *arena = arena_create();
        Options own = project_options(arena, options, document->path, workspace);
        json_t *answers = answers_find(arena, &own, documents, document);
        const char *text = json_dumps(answers, JSON_COMPACT);
        _exit(text && dprintf(pipe, "%s", text) >= 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    if (child > 0)
        *job = (Job){document, child, pipe, .output.arena = arena_create()};
    return child > 0;
}

// Waits for the child to end, and returns its wait status.
static int reap(Job *job)
{
    int status = 0;
    close(job->pipe);
    TEMP_FAILURE_RETRY(waitpid(job->process, &status, 0));
    job->document = NULL;
    return status;
}

json_t *job_receive(Job *job)
{
    char bytes[1 << 16];
    ssize_t count = read(job->pipe, bytes, sizeof bytes);
    if (count > 0)
        text_append(&job->output, bytes, (size_t)count);
    if (count > 0 || (count < 0 && errno == EINTR))
        return NULL;
    int status = reap(job);
    json_t *answers = json_loadb(text_string(&job->output), job->output.length, 0, NULL);
    if (!answers)
        answers = answers_of_failure(
            job->output.arena, WIFSIGNALED(status)
                                   ? string_format(job->output.arena, "the checker crashed (%s)",
                                                   strsignal(WTERMSIG(status)))
                                   : "the checker gave up; see the server's log");
    arena_destroy(job->output.arena);
    return answers;
}

void job_cancel(Job *job)
{
    if (!job->document)
        return;
    kill(job->process, SIGKILL); // and its workers end with it
    reap(job);
    arena_destroy(job->output.arena);
}
