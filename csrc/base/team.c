#include "base/team.h"

/* Our loops are too short to keep more threads busy. */
enum { MOST_THREADS = 4, SHARES = 16 };

static void serve(ObTeam *team);

/* C11's own threads are missing on macOS and in MinGW. */
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef HANDLE Thread;
typedef SRWLOCK Lock;
typedef CONDITION_VARIABLE Signal;
#define NEW_LOCK SRWLOCK_INIT
#define NEW_SIGNAL CONDITION_VARIABLE_INIT
#define LOCK AcquireSRWLockExclusive
#define UNLOCK ReleaseSRWLockExclusive
#define AWAIT(signal, lock) SleepConditionVariableSRW(signal, lock, INFINITE, 0)
#define WAKE WakeAllConditionVariable
#define JOIN(thread) (WaitForSingleObject(thread, INFINITE), CloseHandle(thread))
#define DISPOSE(lock, signal) ((void)0)
#define CORES GetActiveProcessorCount(ALL_PROCESSOR_GROUPS)

static DWORD WINAPI enter(void *team) {
    serve(team);
    return 0;
}

static bool start(Thread *thread, ObTeam *team) {
    *thread = CreateThread(NULL, 0, enter, team, 0, NULL);
    return *thread != NULL;
}
#else
#include <pthread.h>
#include <unistd.h>

typedef pthread_t Thread;
typedef pthread_mutex_t Lock;
typedef pthread_cond_t Signal;
#define NEW_LOCK PTHREAD_MUTEX_INITIALIZER
#define NEW_SIGNAL PTHREAD_COND_INITIALIZER
#define LOCK pthread_mutex_lock
#define UNLOCK pthread_mutex_unlock
#define AWAIT pthread_cond_wait
#define WAKE pthread_cond_broadcast
#define JOIN(thread) pthread_join(thread, NULL)
#define DISPOSE(lock, signal) (pthread_mutex_destroy(lock), pthread_cond_destroy(signal))
#define CORES sysconf(_SC_NPROCESSORS_ONLN)

static void *enter(void *team) {
    serve(team);
    return NULL;
}

static bool start(Thread *thread, ObTeam *team) {
    return pthread_create(thread, NULL, enter, team) == 0;
}
#endif

struct ObTeam {
    Lock lock; /* This guards all that follows. */
    Signal changed;
    ObTurn *turn;
    const void *data;
    size_t count, taken, done;
    bool ends;
};

/* Does turns until none is left to take. The lock is held before and after. */
static void take_turns(ObTeam *team) {
    while (team->taken < team->count) {
        size_t first = team->taken;
        size_t end = OB_MIN(first + 1 + team->count / SHARES, team->count);
        team->taken = end;
        UNLOCK(&team->lock);
        for (size_t i = first; i < end; i++) {
            team->turn(team->data, i);
        }
        LOCK(&team->lock);
        team->done += end - first;
    }
}

static void serve(ObTeam *team) {
    LOCK(&team->lock);
    while (!team->ends) {
        if (team->taken < team->count) {
            take_turns(team);
            WAKE(&team->changed);
        } else {
            AWAIT(&team->changed, &team->lock);
        }
    }
    UNLOCK(&team->lock);
}

void ob_share(ObTeam *team, ObTurn *turn, const void *data, size_t count) {
    LOCK(&team->lock);
    team->turn = turn;
    team->data = data;
    team->count = count;
    team->taken = team->done = 0;
    WAKE(&team->changed);
    take_turns(team);
    while (team->done < count) {
        AWAIT(&team->changed, &team->lock);
    }
    UNLOCK(&team->lock);
}

typedef struct {
    ObTeam *team;
    ObTeamWork *work;
    void *data;
} Task;

static void run_task(ObJob *job, void *data) {
    Task *task = data;
    task->work(job, task->team, task->data);
}

void ob_with_team(ObJob *job, size_t threads, ObTeamWork *work, void *data) {
    ObTeam team = {.lock = NEW_LOCK, .changed = NEW_SIGNAL};
    size_t wanted = threads > 0 ? threads : (size_t)CORES;
    Thread helpers[MOST_THREADS];
    size_t started = 0;
    /* If the system gives no more threads, those that there are do all the work. */
    while (started + 1 < OB_MIN(wanted, MOST_THREADS) && start(&helpers[started], &team)) {
        started++;
    }
    bool succeeded = ob_attempt(job, run_task, &(Task){&team, work, data});
    LOCK(&team.lock);
    team.ends = true;
    WAKE(&team.changed);
    UNLOCK(&team.lock);
    for (size_t i = 0; i < started; i++) {
        JOIN(helpers[i]);
    }
    DISPOSE(&team.lock, &team.changed);
    if (!succeeded) {
        longjmp(job->exit, 1);
    }
}
