/* Every step works on four frames at once, so that it needs no branch and no shuffle. */
#include "mesh/frame_normals.h"

#include "base/vectors.h"
#include "mesh/creases.h"
#include "mesh/triangles.h"

enum { AT_ONCE = 4 };

/* This has all bits set for each frame in which something holds. */
typedef int32_t Mask __attribute__((vector_size(16)));

typedef struct {
    ObFour x, y, z;
} Vectors;

/* These turn with the surface at a vertex. `along` follows one of its edges. */
typedef struct {
    Vectors along, across, up;
    Mask has_area;
} Axes;

typedef struct {
    size_t count;
    ObTriangles triangles;
    int32_t *neighbours; /* Each vertex shares an edge with this one. */
    Vectors *positions;
    Vectors *sums; /* Each vertex has the sum of its faces' normals. */
} Surface;

static inline Vectors plus(Vectors a, Vectors b) {
    return (Vectors){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vectors minus(Vectors a, Vectors b) {
    return (Vectors){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vectors times(Vectors a, ObFour factor) {
    return (Vectors){a.x * factor, a.y * factor, a.z * factor};
}

static inline Vectors cross(Vectors a, Vectors b) {
    return (Vectors){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline ObFour dot(Vectors a, Vectors b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ObFour either(Mask mask, ObFour yes, ObFour no) {
    return (ObFour)((mask & (Mask)yes) | (~mask & (Mask)no));
}

static inline Vectors choose(Mask mask, Vectors yes, Vectors no) {
    return (Vectors){either(mask, yes.x, no.x), either(mask, yes.y, no.y),
                     either(mask, yes.z, no.z)};
}

static inline ObFour length_of(Vectors a) {
    ObFour square = dot(a, a);
    float roots[AT_ONCE];
    memcpy(roots, &square, sizeof roots);
    for (size_t i = 0; i < AT_ONCE; i++) {
        roots[i] = sqrtf(roots[i]);
    }
    return *(ObFour *)roots;
}

static inline Mask is_normal(ObFour length) {
    return (length >= FLT_MIN) & (length <= FLT_MAX);
}

/* Clears `has_length` for a vector that has none, whose direction is then of no use. */
static inline Vectors direction_of(Vectors a, Mask *has_length) {
    ObFour length = length_of(a);
    *has_length &= is_normal(length);
    return (Vectors){a.x / length, a.y / length, a.z / length};
}

/* Rounding keeps noise from sending the corners of a flat face to different entries of a game's
 * table. */
static inline ObFour rounded(ObFour value) {
    const float steps = 4096;
    ObFour half = (ObFour)(((Mask)value & INT32_MIN) | (Mask)((ObFour){0} + 0.5F));
    return __builtin_convertvector(__builtin_convertvector(value * steps + half, Mask), ObFour) /
           steps;
}

static void take_shapes(const Surface *surface, const float *const *shapes) {
    const float *a = shapes[0];
    const float *b = shapes[1];
    const float *c = shapes[2];
    const float *d = shapes[3];
    for (size_t vertex = 0, i = 0; vertex < surface->count; vertex++, i += 3) {
        surface->positions[vertex] = (Vectors){{a[i], b[i], c[i], d[i]},
                                               {a[i + 1], b[i + 1], c[i + 1], d[i + 1]},
                                               {a[i + 2], b[i + 2], c[i + 2], d[i + 2]}};
    }
    const Surface own = *surface;
    memset(own.sums, 0, own.count * sizeof *own.sums);
    for (size_t i = 0; i < own.triangles.count; i++) {
        const int32_t *corners = &own.triangles.vertices[3 * i];
        Vectors first = own.positions[corners[0]];
        Vectors normal =
            cross(minus(own.positions[corners[1]], first), minus(own.positions[corners[2]], first));
        ObFour length = length_of(normal);
        normal = choose(is_normal(length), times(normal, 1 / length), (Vectors){0});
        for (size_t corner = 0; corner < 3; corner++) {
            own.sums[corners[corner]] = plus(own.sums[corners[corner]], normal);
        }
    }
}

static inline Axes axes_at(const Surface *surface, size_t vertex) {
    Axes axes = {.has_area = ~(Mask){0}};
    Vectors edge =
        minus(surface->positions[surface->neighbours[vertex]], surface->positions[vertex]);
    axes.up = direction_of(surface->sums[vertex], &axes.has_area);
    axes.across = direction_of(cross(axes.up, edge), &axes.has_area);
    axes.along = cross(axes.across, axes.up);
    return axes;
}

/* Returns each vertex's normal in its own axes, from those of its corners at rest. */
static Vectors *find_on_surface(ObJob *job, const Surface *surface, const ObMesh *mesh,
                                ObFloats of_corners) {
    const ObFour one = {1, 1, 1, 1};
    Vectors *normals = ob_scratch(job, surface->count, sizeof *normals);
    ObTriangles triangles = surface->triangles;
    for (size_t i = 0; i < 3 * triangles.count; i++) {
        const float *own = &of_corners.at[3 * (size_t)triangles.corners[i]];
        Vectors *sum = &normals[triangles.vertices[i]];
        *sum = plus(*sum, (Vectors){one * own[0], one * own[1], one * own[2]});
        surface->neighbours[triangles.vertices[i]] = triangles.vertices[i - i % 3 + (i + 1) % 3];
    }
    const float *rest = mesh->positions.at;
    take_shapes(surface, (const float *[]){rest, rest, rest, rest});
    for (size_t vertex = 0; vertex < surface->count; vertex++) {
        Axes axes = axes_at(surface, vertex);
        Vectors normal = direction_of(normals[vertex], &axes.has_area);
        Vectors turned = {dot(axes.along, normal), dot(axes.across, normal), dot(axes.up, normal)};
        normals[vertex] = choose(axes.has_area, turned, (Vectors){.z = one});
    }
    return normals;
}

static void store_normals(const Surface *surface, const Vectors *on_surface,
                          float *const *normals) {
    for (size_t vertex = 0; vertex < surface->count; vertex++) {
        Axes axes = axes_at(surface, vertex);
        Vectors own = on_surface[vertex];
        Vectors normal =
            plus(plus(times(axes.along, own.x), times(axes.across, own.y)), times(axes.up, own.z));
        normal = choose(axes.has_area, normal, (Vectors){0});
        normal = (Vectors){rounded(normal.x), rounded(normal.y), rounded(normal.z)};
        normal = choose(axes.has_area, normal, surface->sums[vertex]);
        for (size_t i = 0; i < AT_ONCE; i++) {
            ob_store_point((ObFour){normal.x[i], normal.y[i], normal.z[i]},
                           &normals[i][3 * vertex]);
        }
    }
}

struct ObFrameNormals {
    ObFrames frames;
    Surface surface;
    const Vectors *on_surface;
    size_t first; /* The normals are those of this frame and the next three. */
    float *normals[AT_ONCE];
};

ObFrameNormals *ob_begin_frame_normals(ObJob *job, const ObMesh *mesh) {
    ObFloats of_corners = ob_corner_normals(job, mesh);
    if (of_corners.count == 0) {
        return NULL;
    }
    size_t count = ob_vertex_count(mesh);
    ObFrameNormals *own = ob_scratch(job, 1, sizeof *own);
    own->frames = mesh->frames;
    own->surface =
        (Surface){count, ob_triangulate(job, mesh), ob_scratch(job, count, sizeof(int32_t)),
                  ob_scratch(job, count, sizeof(Vectors)), ob_scratch(job, count, sizeof(Vectors))};
    own->on_surface = find_on_surface(job, &own->surface, mesh, of_corners);
    own->first = SIZE_MAX;
    for (size_t i = 0; i < AT_ONCE; i++) {
        own->normals[i] = ob_scratch(job, 3 * count, sizeof(float));
    }
    return own;
}

const float *ob_normals_of_frame(ObFrameNormals *normals, size_t frame) {
    size_t first = frame - frame % AT_ONCE;
    if (first != normals->first) {
        const float *shapes[AT_ONCE];
        for (size_t i = 0; i < AT_ONCE; i++) {
            /* The last frame fills up the last four. */
            shapes[i] =
                normals->frames.at[OB_MIN(first + i, normals->frames.count - 1)].positions.at;
        }
        take_shapes(&normals->surface, shapes);
        store_normals(&normals->surface, normals->on_surface, normals->normals);
        normals->first = first;
    }
    return normals->normals[frame - first];
}
