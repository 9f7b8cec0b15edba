/* This is libFuzzer's entry. fuzz.sh gives it FUZZ_TARGET and FUZZ_SECONDS. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for SIGUSR1 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "exercise.h"

static Specimens specimens;

static void prepare(ObJob *job, void *data) {
    specimens = read_specimens(job, data);
}

/* libFuzzer's own limit goes by the clock on the wall, which a busy machine would shorten. */
static void stop_when_time_is_up(void) {
    const char *seconds = getenv("FUZZ_SECONDS");
    if (seconds && clock() / CLOCKS_PER_SEC >= strtol(seconds, NULL, 10)) {
        (void)raise(SIGUSR1);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static ObJob keeper;
    if (specimens.count == 0 && !ob_job_run(&keeper, prepare, getenv("FUZZ_TARGET"))) {
        (void)fprintf(stderr, "%s\n", keeper.error.message);
        abort();
    }
    stop_when_time_is_up();
    ObBytes bytes = {(uint8_t *)data, size};
    const Specimen *specimen = take_specimen(specimens, &bytes);
    Outcome outcome =
        specimen ? exercise((Trial){specimen, bytes, way_for(bytes), 0}) : (Outcome){0};
    if (*outcome.fault) {
        (void)fprintf(stderr, "%s: %s\n", specimen->path, outcome.fault);
        abort();
    }
    return 0;
}
