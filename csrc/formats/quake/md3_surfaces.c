#include "formats/quake/md3_surfaces.h"

#include "base/buffer.h"
#include "base/map.h"
#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/md3_textures.h"
#include "formats/quake/poses.h"

typedef struct {
    size_t vertices, triangles;
} Room;

/* Engines number a surface's vertices in 16 bits, and the other two have less room still. */
static const Room any_room = {UINT16_MAX, UINT16_MAX};
static const Room quake3_room = {999, 1999};
static const Room q2pro_room = {6144, 6144};

typedef struct {
    int32_t vertex; /* It is OB_NONE in a place of the base's that nothing has taken. */
    float uv[2];
} Point;

typedef struct {
    ObJob *job;
    const Md3Part *part;
    const Md3Baked *baked;
    const bool *is_used; /* This marks the vertices that any face has. */
    ObNameMap names;
    /* The next fields describe the current surface. */
    const Md3Surface *old; /* It is NULL for a new one. */
    OB_ARRAY(Point) points;
    ObInts corners;
} Divider;

static Room room_for(ObJob *job, const ObWriteRequest *request, const Md3Part *part) {
    const char *engine = ob_get_text(request->options, QUAKE_OPT_ENGINE, "");
    if (ob_same_name(engine, "Q2PRO") || ob_ends_ignoring_case(part->name, ".md2")) {
        return q2pro_room;
    }
    return md3_is_for_quake3(job, request, part) ? quake3_room : any_room;
}

/* Returns a vertex's number in the old surface, or OB_NONE. */
static int32_t old_number(const Divider *divider, int32_t vertex) {
    int32_t origin = divider->baked->origins[vertex];
    if (!divider->old || origin == OB_NONE) {
        return OB_NONE;
    }
    int64_t number = (int64_t)origin - (int64_t)divider->old->first_vertex;
    return ob_in_range(number, (size_t)divider->old->header.vertex_count) ? (int32_t)number
                                                                          : OB_NONE;
}

static int32_t add_point(Divider *divider, Point point) {
    int32_t place = old_number(divider, point.vertex);
    if (place != OB_NONE && divider->points.at[place].vertex == OB_NONE) {
        divider->points.at[place] = point;
        return place;
    }
    OB_PUSH(divider->job, divider->points, point);
    return (int32_t)divider->points.count - 1;
}

/* Keeps the old surface's vertices that no face used there either, and closes the other gaps. */
static void close_gaps(Divider *divider) {
    ObJob *job = divider->job;
    const Md3Surface *old = divider->old;
    bool *was_used = ob_scratch(job, (size_t)old->header.vertex_count, sizeof *was_used);
    for (size_t i = 0; i < 3 * (size_t)old->header.triangle_count; i++) {
        int32_t number = 0;
        memcpy(&number, old->sections[MD3_TRIANGLES].at + i * sizeof number, sizeof number);
        was_used[number] = true;
    }
    bool has_loose = memchr(was_used, 0, (size_t)old->header.vertex_count);
    for (size_t vertex = 0; has_loose && vertex < ob_vertex_count(&divider->baked->mesh);
         vertex++) {
        int32_t place = divider->is_used[vertex] ? OB_NONE : old_number(divider, (int32_t)vertex);
        if (place != OB_NONE && !was_used[place] && divider->points.at[place].vertex == OB_NONE) {
            divider->points.at[place].vertex = (int32_t)vertex;
            md3_uv(old, (size_t)place, divider->points.at[place].uv);
        }
    }
    int32_t *numbers = ob_scratch_indices(job, divider->points.count);
    size_t kept = 0;
    for (size_t i = 0; i < divider->points.count; i++) {
        if (divider->points.at[i].vertex != OB_NONE) {
            numbers[i] = (int32_t)kept;
            divider->points.at[kept++] = divider->points.at[i];
        }
    }
    divider->points.count = kept;
    for (size_t i = 0; i < divider->corners.count; i++) {
        divider->corners.at[i] = numbers[divider->corners.at[i]];
    }
}

/* Takes triangles off the list while the surface has room. */
static void gather(Divider *divider, ObInts *waiting, Room room) {
    ObJob *job = divider->job;
    const Md3Baked *baked = divider->baked;
    divider->points.count = divider->corners.count = 0;
    for (int32_t i = 0; divider->old && i < divider->old->header.vertex_count; i++) {
        OB_PUSH(job, divider->points, (Point){.vertex = OB_NONE});
    }
    ObMap known = ob_map_new(job, 3 * OB_MIN(waiting->count, room.triangles));
    size_t used = 0;
    for (; waiting->count > 0 && used + 3 <= room.vertices &&
           divider->corners.count < 3 * room.triangles;
         waiting->at++, waiting->count--) {
        for (size_t i = 0; i < 3; i++) {
            size_t corner = 3 * (size_t)waiting->at[0] + quake_other_winding(i);
            Point point = {.vertex = baked->triangles.vertices[corner]};
            memcpy(point.uv,
                   &baked->mesh.uv_sets.at[0].uvs.at[2 * (size_t)baked->triangles.corners[corner]],
                   sizeof point.uv);
            ObKey key = {0};
            memcpy(&key, &point, sizeof point);
            int32_t *number = ob_map_slot(&known, key);
            if (*number == OB_NONE) {
                *number = add_point(divider, point);
                used++;
            }
            OB_PUSH(job, divider->corners, *number);
        }
    }
    if (divider->old) {
        close_gaps(divider);
    }
}

static ObBytes uvs_of(const Divider *divider) {
    ObBuffer out = {.job = divider->job};
    for (size_t i = 0; i < divider->points.count; i++) {
        Point point = divider->points.at[i];
        int32_t number = divider->part->base ? old_number(divider, point.vertex) : OB_NONE;
        float before[2] = {0};
        if (number != OB_NONE) {
            md3_uv(divider->old, (size_t)number, before);
        }
        if (number != OB_NONE && before[0] == point.uv[0] && before[1] == point.uv[1]) {
            ob_put(&out, divider->old->sections[MD3_UVS].at + (size_t)number * sizeof before,
                   sizeof before);
        } else {
            ob_put_f32(&out, point.uv[0]);
            ob_put_f32(&out, 1 - point.uv[1]);
        }
    }
    return out.bytes;
}

static ObBytes vertices_of(const Divider *divider) {
    const Md3Baked *baked = divider->baked;
    size_t count = divider->points.count;
    size_t frames = count > 0 ? baked->mesh.frames.count : 0;
    Md3Vertex *vertices = ob_alloc(divider->job, frames, count * sizeof *vertices);
    for (size_t frame = 0; frame < frames; frame++) {
        const Md3Vertex *all = baked->vertices + frame * ob_vertex_count(&baked->mesh);
        for (size_t i = 0; i < count; i++) {
            vertices[frame * count + i] = all[divider->points.at[i].vertex];
        }
    }
    return (ObBytes){(uint8_t *)vertices, frames * count * sizeof *vertices};
}

static ObBytes shaders_of(const Divider *divider, ObTexts textures, const char *material) {
    const Md3Surface *old = divider->part->base ? divider->old : NULL;
    bool same = old && old->textures.count == textures.count;
    for (size_t i = 0; same && i < textures.count; i++) {
        same = strcmp(old->textures.at[i], textures.at[i]) == 0;
    }
    if (same) {
        return old->sections[MD3_SHADERS];
    }
    ObBuffer out = {.job = divider->job};
    for (size_t i = 0; i < textures.count; i++) {
        if (strlen(textures.at[i]) >= MD3_NAME_SIZE) {
            ob_fail_on(divider->job, OB_CANT_HOLD, OB_CULPRIT(MATERIAL, material),
                       "the skin path \"%s\" has %zu bytes, but MD3 holds 63; shorten it",
                       textures.at[i], strlen(textures.at[i]));
        }
        ob_copy_bytes(ob_extend(&out, MD3_SHADER_SIZE), textures.at[i], strlen(textures.at[i]));
    }
    return out.bytes;
}

/* A .skin file must find the name. Quake III takes it in lower case, and without an ending such as
 * "_1". */
static const char *new_name(Divider *divider, const char *wanted) {
    ObJob *job = divider->job;
    char *stem = (char *)ob_print(job, "%.56s", *wanted ? ob_identifier(job, wanted) : "surface");
    size_t length = strlen(stem);
    if (length > 2 && stem[length - 2] == '_') {
        memmove(&stem[length - 2], &stem[length - 1], 2);
    }
    for (char *letter = stem; *letter; letter++) {
        *letter = (char)ob_lower(*letter);
    }
    const char *name = stem;
    for (size_t number = 2; !ob_add_name(job, &divider->names, name, 0); number++) {
        name = ob_print(job, "%s%02zu", stem, number);
    }
    return name;
}

static Md3Surface surface_of(Divider *divider, const Md3Look *look) {
    const ObMaterial *material = &divider->part->model.materials.at[look->materials.at[0]];
    const Md3Surface *old = divider->old;
    Md3Surface surface = {.textures = look->textures};
    bool keeps_name =
        old && (strcmp(old->name, material->name) == 0 || material->origin != look->surface);
    surface.name = keeps_name ? old->name : new_name(divider, material->name);
    surface.header = old && divider->part->base ? old->header : surface.header;
    if (!(keeps_name && divider->part->base)) {
        memset(surface.header.name, 0, MD3_NAME_SIZE);
        ob_copy_bytes(surface.header.name, surface.name, strlen(surface.name));
    }
    size_t size = divider->corners.count * sizeof(int32_t);
    surface.sections[MD3_TRIANGLES] =
        (ObBytes){ob_clone(divider->job, divider->corners.at, size, 1), size};
    surface.sections[MD3_SHADERS] = shaders_of(divider, look->textures, material->name);
    surface.sections[MD3_UVS] = uvs_of(divider);
    surface.sections[MD3_VERTICES] = vertices_of(divider);
    surface.header.shader_count = (int32_t)(surface.sections[MD3_SHADERS].count / MD3_SHADER_SIZE);
    surface.header.vertex_count = (int32_t)divider->points.count;
    surface.header.triangle_count = (int32_t)(divider->corners.count / 3);
    return surface;
}

static const Md3Surface *old_surface(const Md3Part *part, const Md3Look *look) {
    if (!part->earlier || look->surface == OB_NONE) {
        return NULL;
    }
    int64_t index = (int64_t)look->surface - (int64_t)part->earlier->first_surface;
    return ob_in_range(index, part->earlier->surfaces.count) ? &part->earlier->surfaces.at[index]
                                                             : NULL;
}

/* Returns the looks in the order of the earlier file's surfaces, and then the new ones. */
static ObInts in_order(ObJob *job, const Md3Part *part, Md3Looks looks) {
    size_t old_count = part->earlier ? part->earlier->surfaces.count : 0;
    int32_t *places = ob_scratch_indices(job, old_count + looks.all.count);
    for (size_t i = 0; i < looks.all.count; i++) {
        const Md3Surface *old = old_surface(part, &looks.all.at[i]);
        places[old ? (size_t)(old - part->earlier->surfaces.at) : old_count + i] = (int32_t)i;
    }
    ObInts order = {0};
    for (size_t i = 0; i < old_count + looks.all.count; i++) {
        if (places[i] != OB_NONE) {
            OB_PUSH(job, order, places[i]);
        }
    }
    return order;
}

void md3_write_surfaces(ObJob *job, const ObWriteRequest *request, const Md3Part *part,
                        const Md3Baked *baked, Md3Looks looks, Md3File *file,
                        ObCompanions *companions) {
    bool *is_used = ob_scratch(job, ob_vertex_count(&baked->mesh), sizeof *is_used);
    ObInts *triangles = ob_scratch(job, looks.all.count, sizeof *triangles);
    size_t shown = 0;
    for (size_t i = 0; i < baked->triangles.count; i++) {
        size_t face = (size_t)baked->triangles.faces[i];
        ObInts *own = &triangles[looks.of_material[ob_material_of(&baked->mesh, face)]];
        shown += own->count == 0;
        OB_PUSH(job, *own, (int32_t)i);
        for (size_t corner = 0; corner < 3; corner++) {
            is_used[baked->triangles.vertices[3 * i + corner]] = true;
        }
    }
    Divider divider = {job, part, baked, .is_used = is_used};
    for (size_t i = 0; part->earlier && i < part->earlier->surfaces.count; i++) {
        ob_add_name(job, &divider.names, part->earlier->surfaces.at[i].name, 0);
    }
    ObInts order = in_order(job, part, looks);
    for (size_t i = 0; i < order.count; i++) {
        Md3Look *look = &looks.all.at[order.at[i]];
        ObInts waiting = triangles[order.at[i]];
        divider.old = old_surface(part, look);
        bool was_empty = divider.old && divider.old->header.triangle_count == 0;
        while (waiting.count > 0 || (was_empty && divider.old)) {
            md3_write_textures(job, request, part, shown == 1 && !part->is_of_player, look,
                               companions);
            Room room = room_for(job, request, part);
            if (divider.old) {
                room.vertices =
                    OB_MAX(any_room.vertices, (size_t)divider.old->header.vertex_count + 3);
                room.triangles =
                    OB_MAX(any_room.triangles, (size_t)divider.old->header.triangle_count);
            }
            gather(&divider, &waiting, room);
            Md3Surface surface = surface_of(&divider, look);
            OB_PUSH(job, file->surfaces, surface);
            divider.old = NULL;
        }
    }
}
