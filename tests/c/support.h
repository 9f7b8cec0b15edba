/* Defines what the C tests share. They run from the project's root. */
#pragma once

#include <check.h>

#include "formats/formats.h"

/* Each test has this job. If it fails outside `fails_with`, so does the test. */
extern ObJob *job;

#define TEST(name)                                                                                 \
    static void name##_body(ObJob *unused_job, void *unused_data);                                 \
    START_TEST(name) {                                                                             \
        run_test(name##_body);                                                                     \
    }                                                                                              \
    END_TEST                                                                                       \
    __attribute__((constructor)) static void name##_register(void) {                               \
        register_test(__FILE__, name);                                                             \
    }                                                                                              \
    static void name##_body(__attribute__((unused)) ObJob *unused_job,                             \
                            __attribute__((unused)) void *unused_data)

void register_test(const char *file, const TTest *test);
void run_test(ObWork *body);

/* Returns whether the work, in a job of its own, fails with an error that holds `text`. */
bool fails_with(ObWork *work, void *data, const char *text);

ObFile read_sample(const char *path);

/* Returns a number from -1 to 1. Every test gets the same sequence. */
float next_random(void);
