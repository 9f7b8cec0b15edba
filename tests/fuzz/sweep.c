/* Sweeps the specimens of one reader or decoder: sweep TARGET [STRIDE].
 * With a stride, only one allocation in so many fails. */
#include <stdio.h>
#include <stdlib.h>

#include "sweeps.h"

typedef struct {
    const char *target;
    size_t stride;
    Tally tally;
} Order;

static void sweep_all(ObJob *job, void *data) {
    Order *order = data;
    Specimens specimens = read_specimens(job, order->target);
    for (size_t i = 0; i < specimens.count; i++) {
        sweep(&specimens.at[i], (Strides){1, order->stride}, &order->tally);
    }
}

int main(int count, char **arguments) {
    static ObJob job;
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    Order order = {
        count > 1 ? arguments[1] : "", count > 2 ? strtoul(arguments[2], NULL, 10) : 1, {0}};
    if (!ob_job_run(&job, sweep_all, &order)) {
        puts(job.error.message);
    }
    ob_arena_free(&job.result);
    Tally tally = order.tally;
    printf("%s: %zu cuts, %zu changed bytes, %zu failed allocations; %zu loaded, %zu faults\n",
           order.target, tally.cuts, tally.changes, tally.allocations, tally.loaded, tally.faults);
    return tally.cuts > 0 && tally.faults == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
