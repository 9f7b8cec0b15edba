#include "formats/picotron/pod.h"
#include "support.h"

static ObBytes noise(size_t size, uint32_t colours, uint32_t longest_run) {
    ObBytes bytes;
    OB_NEW(job, bytes, size);
    uint32_t state = 1;
    for (size_t at = 0; at < size;) {
        state = state * 1664525 + 1013904223;
        size_t run = OB_MIN(1 + (state >> 8) % longest_run, size - at);
        memset(bytes.at + at, (int)((state >> 24) % colours), run);
        at += run;
    }
    return bytes;
}

TEST(pod_packings_give_back_what_went_in) {
    for (size_t size = 1; size < 200000; size += 1 + size / 2) {
        for (uint32_t run = 1; run < 1000; run *= 9) {
            ObBytes bytes = noise(size, 40, run);
            ObBuffer packed[] = {{.job = job}, {.job = job}, {.job = job}};
            pod_put_lz4(&packed[0], bytes);
            pod_put_base64(&packed[1], bytes);
            pod_put_pxu(&packed[2], &(PodArray){(int32_t)size, 1, bytes, {0}});
            ObBytes again[] = {pod_from_lz4(&(ObCursor){job, packed[0].bytes, 0}, &(bool){false}),
                               pod_from_base64(&(ObCursor){job, packed[1].bytes, 0}),
                               pod_from_pxu(&(ObCursor){job, packed[2].bytes, 0}).pixels};
            for (size_t i = 0; i < OB_COUNT(again); i++) {
                ck_assert(OB_SAME(again[i], bytes));
            }
        }
    }
}
