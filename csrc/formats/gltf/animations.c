#include "formats/gltf/animations.h"

#include "anim/sample.h"
#include "base/numbers.h"
#include "formats/gltf/keys.h"

enum { NODE_CHANNELS = OB_SCALE + 1, WEIGHTS = NODE_CHANNELS };

typedef struct {
    int32_t node; /* This is the file's. */
    int32_t path; /* This is the ObChannel of a node's track, or WEIGHTS. */
    GltfKeys keys;
} Channel;

typedef OB_ARRAY(Channel) Channels;

/* Of two tracks for one value, the game plays the later. `taken_in` has for each value of each node
 * the last clip that keyed it. */
static Channels channels_of(GltfModel *gltf, const ObClip *clip, const ObClip **taken_in) {
    ObJob *job = gltf->writer->job;
    const ObModel *model = &gltf->model;
    double seconds = OB_MAX(clip->seconds, 0);
    Channels channels = {0};
    ObTracks *of_meshes = NULL;
    for (size_t i = clip->tracks.count; i-- > 0;) {
        ObTrack track = ob_played_track(job, model, clip, &clip->tracks.at[i]);
        if (ob_moves_vertices(&track)) {
            of_meshes =
                of_meshes ? of_meshes : ob_scratch(job, model->meshes.count, sizeof *of_meshes);
            OB_PUSH(job, of_meshes[track.target], track);
        } else if (track.channel != OB_PROPERTY &&
                   taken_in[NODE_CHANNELS * track.target + track.channel] != clip) {
            taken_in[NODE_CHANNELS * track.target + track.channel] = clip;
            GltfKeys keys = gltf_node_keys(job, &track, &model->nodes.at[track.target], seconds);
            if (keys.times.count > 0) {
                OB_PUSH(job, channels,
                        (Channel){gltf->first_node + track.target, track.channel, keys});
            }
        }
    }
    for (size_t i = 0; of_meshes && i < model->meshes.count; i++) {
        GltfKeys keys = gltf_weight_keys(job, &model->meshes.at[i], of_meshes[i], seconds);
        if (keys.times.count > 0 && gltf->mesh_nodes[i] != OB_NONE) {
            OB_PUSH(job, channels, (Channel){gltf->mesh_nodes[i], WEIGHTS, keys});
        }
    }
    return channels;
}

/* An animation lasts until its last key, so one channel must reach both of the clip's ends. */
static void reach_ends(GltfModel *gltf, double seconds, Channels *channels) {
    ObJob *job = gltf->writer->job;
    Channel *longest = NULL;
    for (Channel *each = channels->at; each < channels->at + channels->count; each++) {
        ObFloats times = each->keys.times;
        if (times.at[0] == 0 && times.at[times.count - 1] == ob_to_float(seconds)) {
            return;
        }
        /* Weights are stored sparsely, so their keys can't simply be repeated. */
        if (each->keys.interpolation != OB_BEZIER && each->path != WEIGHTS &&
            (!longest || times.count > longest->keys.times.count)) {
            longest = each;
        }
    }
    if (!longest) {
        GltfKeys still = {OB_LINEAR, .width = 3};
        OB_NEW(job, still.times, 1);
        OB_NEW(job, still.values, 3);
        OB_PUSH(job, *channels, (Channel){gltf->first_node, OB_TRANSLATION, still});
        longest = &channels->at[channels->count - 1];
    }
    longest->keys = gltf_keys_to_ends(job, longest->keys, seconds);
}

static void add_channel(GltfWriter *writer, ObJson *animation, const Channel *channel) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    const GltfKeys *keys = &channel->keys;
    ObJson *samplers = ob_json_list(animation, "samplers");
    ObJson *sampler = ob_json_object(samplers, NULL);
    ob_json_int(
        sampler, "input",
        gltf_add_rows(writer, (GltfLayout){GLTF_FLOAT, 1, .has_bounds = true}, keys->times));
    bool is_small =
        writer->quantizes && keys->interpolation != OB_BEZIER && channel->path == OB_ROTATION;
    GltfLayout layout = {is_small ? GLTF_SHORT : GLTF_FLOAT, keys->width,
                         .is_normalized = is_small};
    ob_json_int(sampler, "output",
                channel->path == WEIGHTS
                    ? gltf_add_sparse_rows(writer, (GltfLayout){GLTF_FLOAT, .width = 1},
                                           keys->times.count * keys->width, keys->places,
                                           keys->values)
                    : gltf_add_rows(writer, layout, keys->values));
    if (keys->interpolation == OB_STEP || keys->interpolation == OB_BEZIER) {
        ob_json_text(sampler, "interpolation",
                     keys->interpolation == OB_STEP ? "STEP" : "CUBICSPLINE");
    }
    ObJson *json = ob_json_object(ob_json_list(animation, "channels"), NULL);
    ob_json_int(json, "sampler", ob_json_last(samplers));
    ObJson *target = ob_json_object(json, "target");
    ob_json_int(target, "node", channel->node);
    ob_json_text(target, "path", paths[channel->path]);
}

void gltf_add_animations(GltfModel *model) {
    GltfWriter *writer = model->writer;
    ObClips clips = model->model.clips;
    const ObClip **taken_in =
        ob_scratch(writer->job, NODE_CHANNELS * model->model.nodes.count, sizeof(void *));
    for (size_t i = 0; i < clips.count; i++) {
        ObCulprit before = ob_work_on(writer->job, OB_CULPRIT(CLIP, clips.at[i].name));
        ObJson *animation = gltf_add(writer, "animations", &(int32_t){0});
        ob_json_text(animation, "name", clips.at[i].name);
        Channels channels = channels_of(model, &clips.at[i], taken_in);
        reach_ends(model, OB_MAX(clips.at[i].seconds, 0), &channels);
        for (size_t k = channels.count; k-- > 0;) {
            add_channel(writer, animation, &channels.at[k]);
        }
        ob_json_child(animation, "extras", model->remaster->clip_extras.at[i]);
        ob_work_on(writer->job, before);
    }
}
