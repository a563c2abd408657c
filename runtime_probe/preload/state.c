#include "runtime_probe/preload/state.h"

#include "runtime_probe/preload/session.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void state_lock(void)
{
    pthread_mutex_lock(&mutex);
}

void state_unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

static void in_new_process(void)
{
    session_forget_parent();
    state_unlock();
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(state_lock, state_unlock, in_new_process);
}
