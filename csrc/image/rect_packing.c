#include "image/rect_packing.h"

#include <stdlib.h>

typedef struct {
    int32_t page, y, height, filled;
} Shelf;

static int tallest_first(const void *a, const void *b) {
    const ObTile *one = *(ObTile *const *)a;
    const ObTile *other = *(ObTile *const *)b;
    int taller = other->height - one->height;
    return taller != 0 ? taller : (one > other) - (one < other);
}

int32_t ob_pack_tiles(ObJob *job, ObTile *tiles, size_t count, int32_t width, int32_t height) {
    ObTile **order = ob_scratch(job, count, sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        order[i] = &tiles[i];
    }
    qsort((void *)order, count, sizeof(void *), tallest_first);
    Shelf *shelves = ob_scratch(job, count, sizeof *shelves);
    int32_t *page_fill = ob_scratch(job, count, sizeof *page_fill);
    size_t shelf_count = 0;
    int32_t pages = 0;
    for (size_t i = 0; i < count; i++) {
        ObTile *tile = order[i];
        Shelf *shelf = shelves;
        while (shelf < shelves + shelf_count && shelf->filled + tile->width > width) {
            shelf++;
        }
        if (shelf == shelves + shelf_count) {
            int32_t page = 0;
            while (page_fill[page] + tile->height > height) {
                page++;
            }
            shelves[shelf_count++] = (Shelf){page, page_fill[page], tile->height, 0};
            page_fill[page] += tile->height;
            pages = OB_MAX(pages, page + 1);
        }
        *tile = (ObTile){tile->width, tile->height, shelf->page, shelf->filled, shelf->y};
        shelf->filled += tile->width;
    }
    return pages;
}
