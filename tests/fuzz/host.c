#include "host.h"

#include <math.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/json.h"
#include "model/document.h"

static ObBytes run_host_zlib(ObArena *arena, ObBytes bytes, size_t most) {
    enum { BEST_RATIO = 1032 };
    uLongf size = most ? OB_MIN(most, BEST_RATIO * bytes.count + 1) : compressBound(bytes.count);
    uint8_t *room = malloc(size);
    int status = most ? uncompress(room, &size, bytes.at, bytes.count)
                      : compress(room, &size, bytes.at, bytes.count);
    ObBytes result = {status == Z_OK || size == most ? ob_arena_take(arena, size) : NULL, size};
    ob_copy_bytes(result.at, room, result.at ? size : 0);
    free(room);
    return result;
}

/* Returns the length of all the texts. */
static size_t inspect(const ObJson *json) {
    size_t size = 0;
    for (size_t i = 0; i < json->members.count; i++) {
        const ObJsonMember *member = &json->members.at[i];
        bool is_sound = json->is_list == !member->key &&
                        (member->kind != OB_JSON_FLOAT || isfinite(member->number));
        for (size_t k = 0; is_sound && member->key && k < i; k++) {
            is_sound = strcmp(member->key, json->members.at[k].key) != 0;
        }
        if (!is_sound) {
            abort();
        }
        size += member->kind == OB_JSON_TEXT ? strlen(member->text) : 0;
        size += member->kind == OB_JSON_CHILD ? inspect(member->child) : 0;
    }
    return size;
}

static ObBytes of_number(ObArena *arena, size_t number) {
    ObBytes bytes = {ob_arena_take(arena, sizeof number), sizeof number};
    ob_copy_bytes(bytes.at, &number, bytes.at ? sizeof number : 0);
    return bytes;
}

static ObBytes run_host_json(ObArena *arena, const void *json) {
    return of_number(arena, inspect(json));
}

static ObBytes run_host_png(ObArena *arena, const void *given) {
    const ObImage *image = given;
    if (!ob_is_indexed(image) && image->pixels.count != 4 * ob_pixel_count(image)) {
        abort();
    }
    return of_number(arena, adler32(0, image->pixels.at, (uInt)image->pixels.count));
}

ObJob hosted_job(void) {
    return (ObJob){.zlib = run_host_zlib, .json = run_host_json, .png = run_host_png};
}
