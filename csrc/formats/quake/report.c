#include "formats/quake/report.h"

#include "base/text.h"

void ob_quake_check_engines(ObJob *job, const char *const *engines, const ObEngineLimit *limits,
                            size_t count) {
    for (const ObEngineLimit *limit = limits; limit < limits + count; limit++) {
        const char *names = "";
        for (size_t i = 0; i < OB_ENGINES; i++) {
            if (limit->most[i] > 0 && limit->count > limit->most[i]) {
                names = ob_print(job, "%s%s%s (%d)", names, *names ? ", " : "", engines[i],
                                 limit->most[i]);
            }
        }
        if (*names) {
            ob_warn(job, "%lld %s are too many for %s", (long long)limit->count, limit->what,
                    names);
        }
    }
}

void ob_quake_report_trailer(ObJob *job, ObAttributes attributes, const char *name) {
    size_t size = ob_get_bytes(attributes, name).count;
    if (size > 0) {
        ob_warn(job, "the %zu bytes that followed the model in its own format are left out", size);
    }
}
