#include "specimens.h"

#include <stdio.h>

#include "base/scanner.h"
#include "base/text.h"

ObBytes read_file(ObJob *job, const char *path) {
    enum { LARGEST = 1 << 21 };
    uint8_t *room = ob_scratch(job, LARGEST, 1);
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        ob_fail(job, OB_BAD_ARGUMENT, "can't open %s", path);
    }
    size_t size = fread(room, 1, LARGEST, stream);
    (void)fclose(stream);
    return (ObBytes){ob_clone(job, room, size, 1), size};
}

static const char *take_word(ObJob *job, ObBytes *line) {
    ObBytes word = ob_next_word(line);
    return ob_text_from_field(job, word.at, word.count);
}

static void add_folder(ObJob *job, ObBytes line, Specimens *specimens) {
    const char *folder = take_word(job, &line);
    size_t first = specimens->count;
    ObFiles files = {0};
    for (const char *target; *(target = take_word(job, &line));) {
        const char *name = take_word(job, &line);
        const char *path = ob_print(job, "%s/%s", folder, name);
        ObJobMark mark = ob_mark(job);
        ObFile file = {name, read_file(job, ob_print(job, "tests/fuzz/seeds/%s", path))};
        ob_arena_rewind(&job->scratch, mark.scratch);
        OB_PUSH(job, *specimens, (Specimen){target, path, .damaged = files.count});
        OB_PUSH(job, files, file);
    }
    for (size_t i = first; i < specimens->count; i++) {
        specimens->at[i].files = files;
    }
}

Specimens read_specimens(ObJob *job, const char *target) {
    Specimens specimens = {0};
    ObScanner scanner = ob_start_scanning(job, read_file(job, "tests/fuzz/seeds/list.txt"));
    for (ObBytes line; ob_next_line(&scanner, &line);) {
        add_folder(job, line, &specimens);
    }
    Specimens chosen = {0};
    for (size_t i = 0; i < specimens.count; i++) {
        if (!target || strcmp(specimens.at[i].target, target) == 0) {
            OB_PUSH(job, chosen, specimens.at[i]);
        }
    }
    return chosen;
}

const Specimen *take_specimen(Specimens specimens, ObBytes *input) {
    for (const Specimen *each = specimens.at; each < specimens.at + specimens.count; each++) {
        size_t length = strlen(each->path);
        if (input->count > length && input->at[length] == '\n' &&
            ob_same_bytes(input->at, each->path, length)) {
            *input = (ObBytes){input->at + length + 1, input->count - length - 1};
            return each;
        }
    }
    return NULL;
}
