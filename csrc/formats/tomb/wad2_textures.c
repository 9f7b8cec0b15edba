#include "formats/tomb/wad2_textures.h"

#include "base/text.h"
#include "formats/tomb/wad2_contents.h"
#include "image/pixels.h"

ObImage *wad2_read_image(TombWad *wad, Chunk *chunk) {
    ObJob *job = chunk->body.job;
    size_t start = chunk->body.offset;
    ObImage image = {.origin = (int32_t)wad->images.count,
                     .width = chunk_take_int(&chunk->body, "a texture")};
    image.height = chunk_take_int(&chunk->body, "a texture");
    Chunk data = chunk_find(chunk->body, "W2TxtData");
    if (image.width <= 0 || image.height <= 0 || data.id.count == 0) {
        ob_fail(job, OB_DAMAGED, "byte %zu: expected a texture with pixels; it is damaged", start);
    }
    image.pixels = ob_take(&data.body, (int64_t)ob_pixel_count(&image), 4, "a texture's pixels");
    OB_UNSHARE(job, image.pixels);
    for (uint8_t *pixel = image.pixels.at; pixel < image.pixels.at + image.pixels.count;
         pixel += 4) {
        uint8_t blue = pixel[0];
        pixel[0] = pixel[2];
        pixel[2] = blue;
    }
    OB_PUSH(job, wad->images, image);
    return &wad->images.at[image.origin];
}

void wad2_read_textures(TombWad *wad, ObCursor top) {
    Chunk chunk;
    for (ObCursor list = chunk_find(top, "W2Textures").body; chunk_next(&list, &chunk);) {
        if (!chunk_is(&chunk, "W2Txt")) {
            continue;
        }
        ObImage *image = wad2_read_image(wad, &chunk);
        Chunk name = chunk_find(chunk.body, "W2TxtName");
        Chunk link = chunk_find(chunk.body, "W2TxtRelPath");
        image->link = chunk_take_text(&link.body);
        image->name = ob_file_stem(top.job, chunk_take_text(&name.body));
        if (!*image->name) {
            image->name = ob_print(top.job, "%s texture %d", ob_file_stem(top.job, wad->file.name),
                                   image->origin);
        }
        tomb_key_magenta(image);
    }
}

void wad2_put_pixels(ObBuffer *out, const ObImage *image) {
    uint8_t *pixels = ob_scratch(out->job, ob_pixel_count(image), 4);
    for (size_t i = 0; i < ob_pixel_count(image); i++) {
        const uint8_t *rgba = ob_pixel(image, i);
        memcpy(&pixels[4 * i], (uint8_t[]){rgba[2], rgba[1], rgba[0], rgba[3]}, 4);
    }
    chunk_put(out, "W2TxtData", pixels, 4 * ob_pixel_count(image));
}

/* The editor would also load a file by the texture's name, so only a linked one has a name. */
static void put_texture(ObBuffer *out, const ObImage *image, ObBytes source) {
    ObBuffer parts = {.job = out->job};
    chunk_put_text(&parts, "W2TxtName", ob_file_name(ob_link_of(image)));
    if (*ob_link_of(image)) {
        chunk_put_text(&parts, "W2TxtRelPath", image->link);
    }
    wad2_put_pixels(&parts, image);
    size_t opened = chunk_open(out, "W2Txt", NULL);
    chunk_put_int(out, image->width);
    chunk_put_int(out, image->height);
    chunk_put_merged(out, chunk_reopen(out->job, source, 2).body, parts.bytes, " W2TxtRelPath ");
    chunk_close(out, opened);
}

/* While a link holds, the editor does not look at the pixels. */
static bool is_as_stored(const ObImage *image, const ObImage *stored) {
    return *ob_link_of(image) ? strcmp(image->link, ob_link_of(stored)) == 0
                              : OB_SAME(image->pixels, stored->pixels);
}

ObBytes wad2_texture_chunks(ObJob *job, const TombWad *wad, ObCursor top, int32_t *numbers) {
    const ObImage *images = wad->images.at;
    ObBuffer out = {.job = job};
    int32_t count = 0;
    Chunk chunk;
    for (ObCursor list = chunk_find(top, "W2Textures").body; chunk_next(&list, &chunk);) {
        if (!chunk_is(&chunk, "W2Txt")) {
            continue;
        }
        if (is_as_stored(&images[count], &wad->stored_images.at[count])) {
            ob_put(&out, chunk.whole.at, chunk.whole.count);
        } else {
            put_texture(&out, &images[count], chunk.whole);
        }
        numbers[count] = count;
        count++;
    }
    bool *used = tomb_used_images(job, wad->objects, wad->images.count);
    wad2_mark_animated_images(job, wad, used);
    for (size_t i = (size_t)count; i < wad->images.count; i++) {
        for (size_t other = 0; used[i] && other < i && numbers[i] == OB_NONE; other++) {
            bool same = images[i].width == images[other].width &&
                        OB_SAME(images[i].pixels, images[other].pixels) &&
                        OB_SAME(images[i].palette, images[other].palette) &&
                        strcmp(ob_link_of(&images[i]), ob_link_of(&images[other])) == 0;
            numbers[i] = same ? numbers[other] : OB_NONE;
        }
        if (used[i] && numbers[i] == OB_NONE) {
            numbers[i] = count++;
            put_texture(&out, &images[i], (ObBytes){0});
        }
    }
    return out.bytes;
}
