#include "rigging/hiding.h"

#include "anim/pose.h"
#include "base/vectors.h"

/* A copy's vertex lies within this share of the size from the old one, which a fit has moved. */
static const float copy_slack = 0.03F;

/* Returns the number of each point's loose part. Points in one place are in one part. */
static int32_t *parts_of(ObJob *job, ObSurface surface) {
    size_t count = surface.positions.count / 3;
    int32_t *own = ob_scratch(job, count, sizeof *own);
    size_t points = ob_weld_points(job, &surface.positions, 1, own);
    int32_t *sets = ob_scratch(job, points, sizeof *sets);
    ob_separate_sets(sets, points);
    for (size_t i = 0; i < surface.triangles.count; i++) {
        ob_unite_sets(sets, own[surface.triangles.at[i]], own[surface.triangles.at[i - i % 3]]);
    }
    ob_number_sets(sets, points);
    ob_renumber((ObInts){own, count}, sets);
    return own;
}

/* Returns for each node whether a clip shrinks it, or a node above it, to less than half. */
static bool *hiding_nodes(ObJob *job, const ObModel *model) {
    bool *hides = ob_scratch(job, model->nodes.count, sizeof *hides);
    for (size_t i = 0; i < model->clips.count; i++) {
        ObTracks tracks = model->clips.at[i].tracks;
        for (const ObTrack *track = tracks.at; track < tracks.at + tracks.count; track++) {
            for (size_t k = 0; track->channel == OB_SCALE && k < track->values.count; k++) {
                float rest = model->nodes.at[track->target].scale[k % 3];
                hides[track->target] |= 2 * fabsf(track->values.at[k]) < fabsf(rest);
            }
        }
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        hides[i] |= model->nodes.at[i].parent != OB_NONE && hides[model->nodes.at[i].parent];
    }
    return hides;
}

static bool vertex_hides(const ObMesh *mesh, size_t vertex, const bool *hides) {
    const ObSkin *skin = &mesh->skin;
    if (skin->nodes.count == 0) {
        return mesh->node != OB_NONE && hides[mesh->node];
    }
    float share = 0;
    for (int32_t i = skin->starts.at[vertex]; i < skin->starts.at[vertex + 1]; i++) {
        share += hides[skin->nodes.at[skin->slots.at[i]]] ? skin->weights.at[i] : 0;
    }
    return share > 0.5F;
}

ObHiding ob_hiding_of(ObJob *job, const ObModel *model, ObSurface old, float size) {
    ObHiding hiding = {old, .size = size};
    const bool *hides = hiding_nodes(job, model);
    if (model->nodes.count == 0 || !memchr(hides, true, model->nodes.count)) {
        return hiding;
    }
    size_t count = old.positions.count / 3;
    int32_t *parts = hiding.part_of = parts_of(job, old);
    int32_t *votes = ob_scratch(job, count, sizeof *votes);
    for (size_t i = 0, number = 0; i < model->meshes.count; i++) {
        for (size_t vertex = 0; vertex < ob_vertex_count(&model->meshes.at[i]); vertex++) {
            votes[parts[number++]] += vertex_hides(&model->meshes.at[i], vertex, hides) ? 1 : -1;
        }
    }
    for (size_t i = 0; i < count; i++) {
        parts[i] = votes[parts[i]] > 0 ? parts[i] : OB_NONE;
        hiding.has_any = hiding.has_any || parts[i] != OB_NONE;
    }
    ObClip first = model->clips.at[0];
    first.tracks = (ObTracks){0};
    for (size_t i = 0; i < model->clips.at[0].tracks.count; i++) {
        ObTrack track = model->clips.at[0].tracks.at[i];
        if (track.channel <= OB_SCALE && hides[track.target]) {
            OB_PUSH(job, first.tracks, track);
        }
    }
    hiding.shown = ob_posed_positions(job, model, &first, 0);
    return hiding;
}

/* Returns whether the new corners are the old ones, from `start` on and as far apart. `twins` gets
 * the old vertex of each of their vertices if so. */
static bool claim_copy(const ObHiding *hiding, ObInts corners, ObSurface fine, size_t start,
                       int32_t *twins) {
    const int32_t *own = &fine.triangles.at[start];
    size_t done = 0;
    for (; done < corners.count; done++) {
        size_t old = (size_t)hiding->old.triangles.at[corners.at[done]];
        size_t vertex = (size_t)own[corners.at[done] - corners.at[0]];
        float *place = &fine.positions.at[3 * vertex];
        if (glm_vec3_distance(place, &hiding->shown.at[3 * old]) > copy_slack * hiding->size ||
            (twins[vertex] != OB_NONE &&
             !glm_vec3_eqv(&hiding->old.positions.at[3 * (size_t)twins[vertex]],
                           &hiding->old.positions.at[3 * old]))) {
            break;
        }
        twins[vertex] = (int32_t)old;
    }
    for (size_t i = 0; done < corners.count && i < done; i++) {
        twins[own[corners.at[i] - corners.at[0]]] = OB_NONE;
    }
    return done == corners.count;
}

/* Returns the corners of a part, or none if it is not hidden in the first frame. */
static ObInts hidden_corners(ObJob *job, const ObHiding *hiding, int32_t part) {
    ObInts all = hiding->old.triangles;
    ObInts corners = {0};
    float at_rest = 0;
    float shown = 0;
    for (size_t i = 0; i < all.count; i++) {
        size_t a = (size_t)all.at[i];
        size_t b = (size_t)all.at[i - i % 3];
        if (hiding->part_of[a] == part) {
            OB_PUSH(job, corners, (int32_t)i);
            at_rest += glm_vec3_distance(&hiding->old.positions.at[3 * a],
                                         &hiding->old.positions.at[3 * b]);
            shown += glm_vec3_distance(&hiding->shown.at[3 * a], &hiding->shown.at[3 * b]);
        }
    }
    return shown < 0.6F * at_rest ? corners : (ObInts){0};
}

void ob_unhide_copies(ObJob *job, const ObHiding *hiding, ObSurface fine) {
    size_t count = fine.positions.count / 3;
    bool *is_done = ob_scratch(job, hiding->old.positions.count / 3, sizeof *is_done);
    bool *is_moved = ob_scratch(job, count, sizeof *is_moved);
    int32_t *twins = ob_scratch_indices(job, count);
    for (size_t i = 0; hiding->has_any && i < hiding->old.triangles.count; i += 3) {
        int32_t part = hiding->part_of[hiding->old.triangles.at[i]];
        if (part == OB_NONE || is_done[part]) {
            continue;
        }
        is_done[part] = true;
        ObInts corners = hidden_corners(job, hiding, part);
        /* The search begins where the part would be in a copy of the whole mesh. */
        for (size_t step = 0; corners.count > 0 && step < fine.triangles.count; step += 3) {
            size_t start = (i + step) % fine.triangles.count;
            if (start + (size_t)corners.at[corners.count - 1] - i < fine.triangles.count &&
                !is_moved[fine.triangles.at[start]] &&
                claim_copy(hiding, corners, fine, start, twins)) {
                break;
            }
        }
        for (size_t vertex = 0; corners.count > 0 && vertex < count; vertex++) {
            if (twins[vertex] != OB_NONE) {
                glm_vec3_copy(&hiding->old.positions.at[3 * (size_t)twins[vertex]],
                              &fine.positions.at[3 * vertex]);
                is_moved[vertex] = true;
                twins[vertex] = OB_NONE;
            }
        }
    }
}

bool ob_is_copy(const ObHiding *hiding, ObSurface fine) {
    ObInts old = hiding->old.triangles;
    bool is_copy = old.count == fine.triangles.count;
    for (size_t i = 0; is_copy && i < old.count; i++) {
        is_copy = glm_vec3_distance(&hiding->old.positions.at[3 * (size_t)old.at[i]],
                                    &fine.positions.at[3 * (size_t)fine.triangles.at[i]]) <=
                  copy_slack * hiding->size;
    }
    return is_copy;
}

/* A new part is bound to one of these sets of old triangles. */
typedef enum { STAYING, HIDING, AS_SHOWN, ALL, CHOICES } Choice;

/* Returns NULL if there are no such triangles. */
static ObBinding *bind_to(ObJob *job, const ObHiding *hiding, Choice choice, const ObFloats *poses,
                          size_t pose_count, ObSurface fine) {
    ObSurface some = {.positions = choice == AS_SHOWN ? hiding->shown : hiding->old.positions};
    ObInts numbers = {0};
    for (size_t i = 0; i < hiding->old.triangles.count; i++) {
        int32_t vertex = hiding->old.triangles.at[i];
        if (choice == ALL || (hiding->part_of[vertex] == OB_NONE) == (choice == STAYING)) {
            OB_PUSH(job, some.triangles, vertex);
            OB_PUSH(job, numbers, (int32_t)(i / 3));
        }
    }
    if (numbers.count == 0) {
        return NULL;
    }
    /* A part that grows stretches its edges, which is no reason to bind it elsewhere. */
    ObBinding *bindings =
        ob_bind(job, some, poses, choice == AS_SHOWN ? 0 : pose_count, fine, hiding->size);
    for (size_t i = 0; i < fine.positions.count / 3; i++) {
        bindings[i].triangle = numbers.at[3 * (size_t)bindings[i].triangle];
    }
    return bindings;
}

/* Only a part that lies far better on both kinds of triangles is bound to both. */
static Choice best_of(const float *gaps) {
    Choice best = gaps[HIDING] < gaps[STAYING] ? HIDING : STAYING;
    best = gaps[AS_SHOWN] < gaps[best] ? AS_SHOWN : best;
    return 4 * gaps[ALL] < gaps[best] ? ALL : best;
}

ObBinding *ob_bind_parts(ObJob *job, const ObHiding *hiding, const ObFloats *poses,
                         size_t pose_count, ObSurface fine) {
    if (!hiding->has_any) {
        return ob_bind(job, hiding->old, poses, pose_count, fine, hiding->size);
    }
    size_t count = fine.positions.count / 3;
    const int32_t *parts = parts_of(job, fine);
    float (*gaps)[CHOICES] = ob_scratch(job, count, sizeof *gaps);
    ObBinding *found[CHOICES];
    for (size_t choice = 0; choice < CHOICES; choice++) {
        found[choice] = bind_to(job, hiding, (Choice)choice, poses, pose_count, fine);
        for (size_t i = 0; i < count; i++) {
            gaps[parts[i]][choice] += found[choice] ? found[choice][i].distance : INFINITY;
        }
    }
    ObBinding *bindings = ob_scratch(job, count, sizeof *bindings);
    for (size_t i = 0; i < count; i++) {
        Choice choice = best_of(gaps[parts[i]]);
        if (found[choice]) {
            bindings[i] = found[choice][i];
        }
        if (choice == AS_SHOWN) {
            vec3 from;
            vec3 to;
            ob_bound_place(&bindings[i], hiding->old.triangles, hiding->shown, from);
            ob_bound_place(&bindings[i], hiding->old.triangles, hiding->old.positions, to);
            glm_vec3_subadd(to, from, &fine.positions.at[3 * i]);
        }
    }
    return bindings;
}
