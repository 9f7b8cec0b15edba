#include "anim/carried.h"

#include "anim/error_scale.h"

typedef struct {
    ObFloats points;
    float leeway; /* Vertex animation moves the points by at most this. */
    bool has_children;
} Load;

static void add_point(ObJob *job, Load *load, const float *point, double leeway) {
    for (size_t axis = 0; axis < 3; axis++) {
        OB_PUSH(job, load->points, point[axis]);
    }
    load->leeway = fmaxf(load->leeway, (float)leeway);
}

static void add_mesh(ObJob *job, const ObMesh *mesh, double leeway, Load *loads) {
    const ObSkin *skin = &mesh->skin;
    for (size_t vertex = 0; vertex < ob_vertex_count(mesh); vertex++) {
        float *position = &mesh->positions.at[3 * vertex];
        int32_t first = skin->nodes.count > 0 ? skin->starts.at[vertex] : 0;
        int32_t end = skin->nodes.count > 0 ? skin->starts.at[vertex + 1] : 0;
        if (first == end && mesh->node != OB_NONE) {
            add_point(job, &loads[mesh->node], position, leeway);
        }
        /* A skin's vertex is a mean of where its bones would put it, and so is its error. */
        for (int32_t i = first; i < end; i++) {
            size_t slot = (size_t)skin->slots.at[i];
            const float *bind = &skin->inverse_binds.at[16 * slot];
            vec3 local;
            glm_mat4_mulv3((vec4 *)bind, position, 1, local);
            if (skin->weights.at[i] != 0) {
                add_point(job, &loads[skin->nodes.at[slot]], local, leeway * ob_stretch_of(bind));
            }
        }
    }
}

static void set_point(ObFourPoints *fours, size_t index, const float *point) {
    fours[index / 4].x[index % 4] = point[0];
    fours[index / 4].y[index % 4] = point[1];
    fours[index / 4].z[index % 4] = point[2];
}

/* The node's own origin is one of the points, which fills up the last four. */
static void pack(ObJob *job, const Load *load, ObCarried *carried) {
    size_t count = load->points.count / 3;
    carried->count = count / 4 + 1;
    carried->points = ob_scratch(job, carried->count, sizeof *carried->points);
    vec3 ends[2] = {0};
    for (size_t i = 0; i < count; i++) {
        float *point = &load->points.at[3 * i];
        set_point(carried->points, i, point);
        glm_vec3_minv(ends[0], point, ends[0]);
        glm_vec3_maxv(ends[1], point, ends[1]);
    }
    glm_vec3_subs(ends[0], load->leeway, ends[0]);
    glm_vec3_adds(ends[1], load->leeway, ends[1]);
    for (size_t i = 0; i < 8; i++) {
        set_point(carried->box, i, (vec3){ends[i % 2][0], ends[i / 2 % 2][1], ends[i / 4][2]});
    }
    if (load->leeway > 0) {
        carried->points = carried->box;
        carried->count = OB_COUNT(carried->box);
    }
}

ObCarried *ob_carried_points(ObJob *job, const ObModel *model, const ObClip *clip) {
    Load *loads = ob_scratch(job, model->nodes.count, sizeof *loads);
    double *leeways = ob_scratch(job, model->meshes.count, sizeof *leeways);
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const ObTrack *track = &clip->tracks.at[i];
        if (ob_moves_vertices(track)) {
            leeways[track->target] += ob_furthest_move(&model->meshes.at[track->target], track);
        }
    }
    for (size_t i = 0; i < model->meshes.count; i++) {
        add_mesh(job, &model->meshes.at[i], leeways[i], loads);
    }
    ObCarried *carried = ob_scratch(job, model->nodes.count, sizeof *carried);
    for (size_t i = model->nodes.count; i-- > 0;) {
        ObNode *node = &model->nodes.at[i];
        /* A bare end of a chain is taken to carry something as long as its own bone. */
        bool is_bare = loads[i].points.count == 0 && !loads[i].has_children;
        for (size_t side = 0; is_bare && side < 6; side++) {
            vec3 tip = {0};
            tip[side % 3] = glm_vec3_norm(node->translation) * (side < 3 ? 1.0F : -1.0F);
            add_point(job, &loads[i], tip, 0);
        }
        pack(job, &loads[i], &carried[i]);
        if (node->parent != OB_NONE) {
            loads[node->parent].has_children = true;
        }
    }
    return carried;
}
