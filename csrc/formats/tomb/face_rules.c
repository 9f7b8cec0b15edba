#include "formats/tomb/face_rules.h"

#include "base/map.h"
#include "base/vectors.h"
#include "image/pixels.h"

/* A quad that four lines cut has at most eight corners. */
enum { MOST_CORNERS = 8, MOST_CELLS = 20000 };

typedef struct {
    vec2 uv;
    vec4 shares; /* It is this much of each of the face's own corners. */
} Corner;

typedef struct {
    size_t count;
    Corner at[MOST_CORNERS + 1];
} Polygon;

typedef struct {
    ObJob *job;
    TombWad *wad;
    int32_t *repeated; /* This has the larger image that repeats each of the first ones. */
    /* The remaining fields describe the current mesh. */
    const TombMesh *mesh;
    TombMesh out;
    ObMap added;
} Cutter;

static float *point_of(const TombMesh *mesh, const TombFace *face, int32_t corner) {
    return &mesh->positions.at[3 * (size_t)face->vertices[corner % face->count]];
}

static void find_span(const TombFace *face, size_t axis, float *span) {
    span[0] = span[1] = face->uvs[0][axis];
    for (int32_t i = 1; i < face->count; i++) {
        span[0] = fminf(span[0], face->uvs[i][axis]);
        span[1] = fmaxf(span[1], face->uvs[i][axis]);
    }
}

static float size_of(const Cutter *cutter, const TombFace *face, size_t axis) {
    const ObImage *image = &cutter->wad->images.at[face->image];
    return (float)(axis == 0 ? image->width : image->height);
}

/* Shifts the UVs to start within the image, and returns whether they end there too. One that only
 * grazes an edge is clamped, which is less harm than a cut. */
static bool shift_into_image(const Cutter *cutter, TombFace *face) {
    bool fits = true;
    for (size_t axis = 0; axis < 2; axis++) {
        float size = size_of(cutter, face, axis);
        float slack = face->is_clamped ? HUGE_VALF : fminf(2, size / 128);
        float span[2];
        find_span(face, axis, span);
        bool is_inside = span[0] >= -slack && span[1] <= size + slack;
        float shift = is_inside ? 0 : floorf((span[0] + slack) / size) * size;
        float end = span[1] - shift <= size + slack ? size : HUGE_VALF;
        for (int32_t i = 0; i < face->count; i++) {
            face->uvs[i][axis] = glm_clamp(face->uvs[i][axis] - shift, 0, end);
        }
        fits = fits && end == size;
    }
    return fits;
}

static int32_t repeated_image(Cutter *cutter, int32_t index) {
    ObImage image = cutter->wad->images.at[index];
    ObImage larger = {.name = image.name,
                      .origin = OB_NONE,
                      .width = image.width * OB_MAX(TOMB_PAGE / image.width, 1),
                      .height = image.height * OB_MAX(TOMB_PAGE / image.height, 1)};
    if (cutter->repeated[index] != OB_NONE || ob_pixel_count(&larger) == ob_pixel_count(&image)) {
        return cutter->repeated[index] == OB_NONE ? index : cutter->repeated[index];
    }
    OB_NEW(cutter->job, larger.pixels, 4 * ob_pixel_count(&larger));
    for (size_t i = 0; i < ob_pixel_count(&larger); i++) {
        size_t row = i / (size_t)larger.width % (size_t)image.height;
        memcpy(&larger.pixels.at[4 * i],
               ob_pixel(&image, row * (size_t)image.width + i % (size_t)image.width), 4);
    }
    cutter->repeated[index] = (int32_t)cutter->wad->images.count;
    OB_PUSH(cutter->job, cutter->wad->images, larger);
    return cutter->repeated[index];
}

/* Returns where the face is cut on one axis, with both its ends. */
static ObFloats lines_of(Cutter *cutter, const TombFace *face, size_t axis) {
    float size = size_of(cutter, face, axis);
    float longest = cutter->wad->game == TOMB_ENGINE ? size : TOMB_PAGE;
    float span[2];
    find_span(face, axis, span);
    ObFloats lines = {0};
    OB_PUSH(cutter->job, lines, floorf(span[0]));
    do {
        float start = lines.at[lines.count - 1];
        float length = fminf((floorf(start / size) + 1) * size, ceilf(span[1])) - start;
        OB_PUSH(cutter->job, lines, start + ceilf(length / fmaxf(ceilf(length / longest), 1)));
    } while (lines.at[lines.count - 1] < span[1] && lines.count <= MOST_CELLS);
    return lines;
}

/* Returns the part of a convex polygon where `sign` times its distance from a line is not negative.
 */
static Polygon clipped(const Polygon *polygon, size_t axis, float line, float sign) {
    Polygon part = {0};
    for (size_t i = 0; i < polygon->count && part.count < MOST_CORNERS; i++) {
        Corner from = polygon->at[i];
        Corner to = polygon->at[(i + 1) % polygon->count];
        float distances[] = {sign * (from.uv[axis] - line), sign * (to.uv[axis] - line)};
        if (distances[0] >= 0) {
            part.at[part.count++] = from;
        }
        if (distances[0] * distances[1] < 0) {
            Corner *crossing = &part.at[part.count++];
            float share = distances[0] / (distances[0] - distances[1]);
            glm_vec2_lerp(from.uv, to.uv, share, crossing->uv);
            glm_vec4_lerp(from.shares, to.shares, share, crossing->shares);
            crossing->uv[axis] = line;
        }
    }
    return part;
}

static void blend_rows(ObFloats rows, const TombFace *face, const float *shares, size_t vertex) {
    vec3 sum = {0};
    for (int32_t i = 0; rows.count > 0 && i < face->count; i++) {
        glm_vec3_muladds(&rows.at[3 * (size_t)face->vertices[i]], shares[i], sum);
    }
    ob_copy_bytes(rows.count > 0 ? &rows.at[3 * vertex] : NULL, sum,
                  rows.count > 0 ? sizeof sum : 0);
}

/* Faces that share an edge share the vertices that a cut puts on it. */
static int32_t vertex_at(Cutter *cutter, const TombFace *face, const float *shares) {
    TombMesh *out = &cutter->out;
    int32_t nearest = 0;
    ObKey key = {{0}};
    vec3 point = {0};
    for (int32_t i = 0; i < face->count; i++) {
        nearest = shares[i] > shares[nearest] ? i : nearest;
        key.parts[3] += shares[i] > 1e-6F ? face->vertices[i] % 0x1000000 : 0;
        glm_vec3_muladds(point_of(cutter->mesh, face, i), shares[i], point);
    }
    if (shares[nearest] > 1 - 1e-6F) {
        return face->vertices[nearest];
    }
    for (size_t axis = 0; axis < 3; axis++) {
        key.parts[axis] = tomb_round(64.0 * point[axis], INT32_MIN, INT32_MAX);
    }
    int32_t *known = ob_map_slot(&cutter->added, key);
    if (*known == OB_NONE) {
        size_t vertex = out->positions.count / 3;
        *known = (int32_t)vertex;
        tomb_copy_vertex(cutter->job, cutter->mesh, (size_t)face->vertices[nearest], out);
        out->vertex_origins.at[vertex] = OB_NONE;
        blend_rows(out->positions, face, shares, vertex);
        blend_rows(out->normals, face, shares, vertex);
        blend_rows(out->colours, face, shares, vertex);
        TombWeight weights[TOMB_WEIGHTS] = {{0}};
        for (size_t i = 0; out->weights.count > 0 && i < TOMB_WEIGHTS * (size_t)face->count; i++) {
            TombWeight weight =
                out->weights
                    .at[TOMB_WEIGHTS * (size_t)face->vertices[i / TOMB_WEIGHTS] + i % TOMB_WEIGHTS];
            tomb_add_weight(weights,
                            (TombWeight){weight.bone, weight.weight * shares[i / TOMB_WEIGHTS]});
        }
        if (out->weights.count > 0) {
            tomb_normalise_weights(weights);
            memcpy(&out->weights.at[TOMB_WEIGHTS * vertex], weights, sizeof weights);
        }
    }
    return *known;
}

/* Adds a convex polygon as quads and a triangle. Its UVs move back by `shift`. */
static void add_polygon(Cutter *cutter, const TombFace *face, const Polygon *polygon,
                        const float *shift) {
    for (size_t first = 1; first + 1 < polygon->count; first += 2) {
        TombFace piece = *face;
        piece.count = first + 2 < polygon->count ? 4 : 3;
        piece.source = (TombSource){{0}, true};
        memset(piece.area, 0, sizeof piece.area);
        for (size_t i = 0; i < (size_t)piece.count; i++) {
            const Corner *corner = &polygon->at[i == 0 ? 0 : first + i - 1];
            piece.vertices[i] = vertex_at(cutter, face, corner->shares);
            glm_vec2_sub((float *)corner->uv, (float *)shift, piece.uvs[i]);
        }
        OB_PUSH(cutter->job, cutter->out.faces, piece);
    }
}

static void cut_polygon(Cutter *cutter, const TombFace *face, const int32_t *corners, size_t count,
                        const ObFloats *lines) {
    Polygon whole = {count, {{{0}, {0}}}};
    for (size_t i = 0; i < count; i++) {
        glm_vec2_copy((float *)face->uvs[corners[i] % face->count], whole.at[i].uv);
        whole.at[i].shares[corners[i] % face->count] = 1;
    }
    size_t columns = lines[0].count - 1;
    for (size_t cell = 0; cell < columns * (lines[1].count - 1); cell++) {
        Polygon part = whole;
        vec2 shift;
        for (size_t axis = 0; axis < 2; axis++) {
            const float *sides = &lines[axis].at[axis == 0 ? cell % columns : cell / columns];
            part = clipped(&part, axis, sides[0], 1);
            part = clipped(&part, axis, sides[1], -1);
            float size = size_of(cutter, face, axis);
            shift[axis] = lines[axis].count > 2 ? floorf(sides[0] / size) * size : 0;
        }
        add_polygon(cutter, face, &part, shift);
    }
}

/* Returns the corner of a quad that points inward, or OB_NONE. */
static int32_t concave_corner(const TombMesh *mesh, const TombFace *face) {
    vec3 sides[2];
    vec3 normal;
    glm_vec3_sub(point_of(mesh, face, 2), point_of(mesh, face, 0), sides[0]);
    glm_vec3_sub(point_of(mesh, face, 3), point_of(mesh, face, 1), sides[1]);
    glm_vec3_cross(sides[0], sides[1], normal);
    for (int32_t i = 0; face->count == 4 && i < 4; i++) {
        vec3 turn;
        glm_vec3_sub(point_of(mesh, face, i), point_of(mesh, face, i + 3), sides[0]);
        glm_vec3_sub(point_of(mesh, face, i + 1), point_of(mesh, face, i), sides[1]);
        glm_vec3_cross(sides[0], sides[1], turn);
        if (glm_vec3_dot(turn, normal) < -0.01F * glm_vec3_norm2(normal)) {
            return i;
        }
    }
    return OB_NONE;
}

/* Only then does its texture lie alike on both of its triangles. */
static bool is_parallelogram(const TombMesh *mesh, const TombFace *face) {
    vec3 twist = {0};
    vec2 uv_twist = {0};
    for (int32_t i = 0; i < 4; i++) {
        glm_vec3_muladds(point_of(mesh, face, i), i % 2 ? 1 : -1, twist);
        glm_vec2_muladds((float *)face->uvs[i], i % 2 ? 1 : -1, uv_twist);
    }
    return glm_vec3_norm(twist) < 0.1F && glm_vec2_norm(uv_twist) < 0.1F;
}

/* Puts a face's UVs right, and finds the lines that cut it. Returns the number of its cells. */
static size_t plan(Cutter *cutter, TombFace *face, ObFloats *lines) {
    if (face->remapped && !shift_into_image(cutter, face)) {
        face->image = repeated_image(cutter, face->image);
        memset(face->area, 0, sizeof face->area);
    }
    lines[0] = lines_of(cutter, face, 0);
    lines[1] = lines_of(cutter, face, 1);
    return (lines[0].count - 1) * (lines[1].count - 1);
}

static void apply_rules(Cutter *cutter, TombMesh *mesh) {
    ObJob *job = cutter->job;
    ObFloats(*lines)[2] = ob_scratch(job, mesh->faces.count, sizeof *lines);
    int32_t *concave = ob_scratch_indices(job, mesh->faces.count);
    size_t cells = 0;
    for (size_t i = 0; i < mesh->faces.count; i++) {
        TombFace *face = &mesh->faces.at[i];
        if (face->remapped && face->image != OB_NONE) {
            concave[i] = mesh->original && face->is_clamped ? OB_NONE : concave_corner(mesh, face);
            size_t own = plan(cutter, face, lines[i]);
            lines[i][0].count = own > 1 || concave[i] != OB_NONE ? lines[i][0].count : 0;
            cells += lines[i][0].count > 0 ? own : 0;
        }
        if (cells > MOST_CELLS) {
            ob_fail_on(
                job, OB_CANT_HOLD, mesh->culprit,
                "the texture of \"%s\" repeats so often that it would be cut into over 20,000 "
                "faces; scale its UVs down",
                mesh->culprit.name);
        }
    }
    if (cells == 0) {
        return;
    }
    cutter->mesh = mesh;
    cutter->out = tomb_pick_vertices(job, mesh, (ObInts){0});
    for (size_t i = 0; 3 * i < mesh->positions.count; i++) {
        tomb_copy_vertex(job, mesh, i, &cutter->out);
    }
    cutter->out.faces.count = 0;
    cutter->added = ob_map_new(job, cells * 2 * (MOST_CORNERS + 1));
    for (size_t i = 0; i < mesh->faces.count; i++) {
        const TombFace *face = &mesh->faces.at[i];
        int32_t first = OB_MAX(concave[i], 0);
        if (lines[i][0].count == 0) {
            OB_PUSH(job, cutter->out.faces, *face);
        } else if (face->count == 3 || is_parallelogram(mesh, face)) {
            cut_polygon(cutter, face, (int32_t[]){0, 1, 2, 3}, (size_t)face->count, lines[i]);
        } else {
            cut_polygon(cutter, face, (int32_t[]){first, first + 1, first + 2}, 3, lines[i]);
            cut_polygon(cutter, face, (int32_t[]){first, first + 2, first + 3}, 3, lines[i]);
        }
    }
    *mesh = cutter->out;
}

void tomb_apply_face_rules(ObJob *job, TombObjects objects, TombWad *wad) {
    Cutter cutter = {job, wad, .repeated = ob_scratch_indices(job, wad->images.count)};
    for (TombObject *object = objects.at; object < objects.at + objects.count; object++) {
        for (size_t i = 0; i < object->bones.count; i++) {
            apply_rules(&cutter, &object->bones.at[i].mesh);
        }
        if (object->skin && object->skin->source.changed) {
            TombMesh *skin = ob_clone(job, object->skin, 1, sizeof *skin);
            apply_rules(&cutter, skin);
            object->skin = skin;
        }
    }
}
