/* Holds what MD5's files say, in their own terms. Each record has its place in the base's text. */
#pragma once

#include "formats/quake/md5/words.h"

/* A pose is x, y and z, and then the same of a quaternion whose w is not above 0. */
enum { MD5_POSE = 6, MD5_ALL_FLAGS = 63, MD5_MOVES = 7, MD5_ROTATES = 56 };

typedef struct {
    const char *name;
    int32_t parent;
    /* This is in the model's space in a mesh, and is the base frame in an animation. */
    double pose[MD5_POSE];
    int32_t flags, first; /* These say which of a frame's numbers replace those of the pose. */
    Md5Place place, pose_place;
} Md5Joint;

typedef OB_ARRAY(Md5Joint) Md5Joints;

typedef struct {
    double uv[2];
    int32_t first, count;
    Md5Place place;
} Md5Vertex;

typedef struct {
    int32_t vertices[3]; /* They go clockwise. */
    Md5Place place;
} Md5Triangle;

typedef struct {
    int32_t joint;
    double bias, offset[3];
    Md5Place place;
} Md5Weight;

typedef OB_ARRAY(Md5Weight) Md5Weights;

/* This is what stands around a list of numbered lines. */
typedef struct {
    Md5Place place;
    ObInts order; /* The lines have these numbers, if there are still as many. */
} Md5List;

typedef struct {
    ObTexts names; /* These are from the comments that id's exporter names a mesh in. */
    const char *shader;
    bool has_label; /* The keyword `name` stands before its shader. */
    OB_ARRAY(Md5Vertex) vertices;
    OB_ARRAY(Md5Triangle) triangles;
    Md5Weights weights;
    Md5List vertex_list, triangle_list, weight_list;
    Md5Place place, end;
} Md5Mesh;

/* Both kinds of file have this. */
typedef struct {
    ObBytes file, text;
    size_t command_words; /* The command line has so many, with its keyword. */
    bool has_commas;
    ObTexts notes; /* These are our own comments, which animations.h explains. */
    Md5Joints joints;
    Md5Place joints_end, end;
} Md5Head;

typedef struct {
    Md5Head head;
    OB_ARRAY(Md5Mesh) meshes;
} Md5MeshFile;

typedef struct {
    double bounds[2][3];
    double *numbers;
    Md5Place place, bounds_place;
} Md5Frame;

typedef struct {
    Md5Head head;
    double rate;
    size_t width; /* A frame has so many numbers. */
    OB_ARRAY(Md5Frame) frames;
    Md5List frame_list;
    Md5Place bounds_end;
    /* For printing, each of a frame's numbers follows the base's of this index, or none. */
    ObInts number_origins;
    size_t old_width;
} Md5Animation;

bool md5_is_text(ObBytes file);

/* Returns whether a text is an animation, and not a mesh. */
bool md5_is_animation(ObJob *job, ObBytes file);

/* Reads either kind of file only as far as its joints' names and parents. */
Md5Head md5_parse_head(ObJob *job, ObBytes file);

/* Returns the shaders that a mesh names, without checking the rest. */
ObTexts md5_parse_shaders(ObJob *job, ObBytes file);

Md5MeshFile md5_parse_mesh(ObJob *job, ObBytes file);
Md5Animation md5_parse_animation(ObJob *job, ObBytes file);

ObBytes md5_print_mesh(ObJob *job, const Md5MeshFile *file);
ObBytes md5_print_animation(ObJob *job, const Md5Animation *animation);

/* Computes a joint's pose in a frame. */
static inline void md5_pose_in(const Md5Joint *joint, const Md5Frame *frame, double *pose) {
    int32_t next = joint->first;
    for (int32_t i = 0; i < MD5_POSE; i++) {
        pose[i] = joint->flags >> i & 1 ? frame->numbers[next++] : joint->pose[i];
    }
}

static inline int32_t md5_count_flags(int32_t flags) {
    return __builtin_popcount((uint32_t)flags & MD5_ALL_FLAGS);
}

#define MD5_NOTE "// oldbones "
#define MD5_MESH_NAME "// meshes: "
