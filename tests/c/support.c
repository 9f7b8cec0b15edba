#include "support.h"

#include <stdlib.h>

#include "../fuzz/host.h"
#include "../fuzz/specimens.h"
#include "base/text.h"

enum { MOST_TESTS = 256, TIMEOUT_SECONDS = 300 };

ObJob *job;

static struct {
    const char *file;
    const TTest *test;
} tests[MOST_TESTS];
static size_t test_count;

void register_test(const char *file, const TTest *test) {
    if (test_count == MOST_TESTS) {
        abort();
    }
    tests[test_count].file = file;
    tests[test_count++].test = test;
}

void run_test(ObWork *body) {
    static ObJob own;
    own = hosted_job();
    job = &own;
    bool done = ob_job_run(job, body, NULL);
    ob_arena_free(&job->result);
    ck_assert_msg(done, "%s", job->error.message);
}

bool fails_with(ObWork *work, void *data, const char *text) {
    ObJob own = {0};
    bool done = ob_job_run(&own, work, data);
    ob_arena_free(&own.result);
    return !done && strstr(own.error.message, text);
}

ObFile read_sample(const char *path) {
    return (ObFile){ob_file_name(path), read_file(job, path)};
}

float next_random(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (float)(state >> 40) / (1 << 23) - 1;
}

int main(void) {
    Suite *suite = suite_create("oldbones");
    for (size_t i = 0; i < test_count; i++) {
        TCase *test_case = tcase_create(tests[i].file);
        tcase_set_timeout(test_case, TIMEOUT_SECONDS);
        tcase_add_test(test_case, tests[i].test);
        suite_add_tcase(suite, test_case);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
