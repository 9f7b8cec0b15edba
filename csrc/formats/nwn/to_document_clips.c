#include <math.h>

#include "anim/frames.h"
#include "base/numbers.h"
#include "base/text.h"
#include "formats/nwn/keys.h"
#include "formats/nwn/to_document.h"

/* Game code decides what loops. These names do, if their keys run to the end. */
static bool seems_to_loop(const ObClip *clip) {
    static const char *const words[] = {"walk", "run", "pause", "ready", "loop"};
    size_t length = strlen(clip->name);
    bool named = length > 2 && ob_same_name(clip->name + length - 2, "lp");
    for (size_t i = 0; i < OB_COUNT(words); i++) {
        named = named || ob_holds_ignoring_case(clip->name, words[i]);
    }
    for (size_t i = 0; named && i < clip->tracks.count; i++) {
        ObDoubles times = clip->tracks.at[i].times;
        named = times.count == 1 || times.at[times.count - 1] > clip->seconds - 1e-3;
    }
    return named;
}

static void add_frames(NwnBuilder *builder, ObClip *clip, const NwnBlock *node,
                       int32_t mesh_index) {
    ObJob *job = builder->job;
    ObMesh *mesh = &builder->model->meshes.at[mesh_index];
    ObFrames frames = nwn_read_frames(job, node, &builder->faces[mesh_index]);
    double period = nwn_number(node, NWN_SAMPLEPERIOD);
    period = period > 0 ? period : fmax(clip->seconds, 0) / fmax((double)frames.count - 1, 1);
    ObTrack track = ob_empty_track(OB_FRAME, mesh_index);
    for (size_t i = 0; i < frames.count; i++) {
        ObFrame frame = frames.at[i];
        frame.name = ob_frame_name(job, clip->name, i, frames.count);
        frame.origin = (int32_t)mesh->frames.count;
        frame.positions = frame.positions.count > 0 ? frame.positions : mesh->positions;
        OB_PUSH(job, mesh->frames, frame);
        OB_PUSH(job, track.times, (double)i * period);
        OB_PUSH(job, track.values, (float)frame.origin);
    }
    if (frames.count > 0) {
        OB_PUSH(job, clip->tracks, track);
    }
}

static void add_tracks(NwnBuilder *builder, ObClip *clip, const NwnBlock *node,
                       const NwnBlock *target, float scale) {
    for (size_t i = 0; i < node->statements.count; i++) {
        const NwnStatement *statement = &node->statements.at[i];
        if (!nwn_moves(node, statement, target->type)) {
            continue;
        }
        ObTrack track = nwn_track_of(builder->job, statement, node->name);
        track.target = target->node;
        for (size_t k = 0; track.channel == OB_TRANSLATION && k < track.values.count; k++) {
            track.values.at[k] = ob_to_float((double)track.values.at[k] * scale);
        }
        OB_PUSH(builder->job, clip->tracks, track);
    }
    if (builder->mesh_of[target->node] != OB_NONE) {
        add_frames(builder, clip, node, builder->mesh_of[target->node]);
    }
}

void nwn_clip_to_document(NwnBuilder *builder, const NwnBlock *block, const NwnFile *owner,
                          float scale) {
    ObJob *job = builder->job;
    ObClip clip = {.name = block->name,
                   .origin = (int32_t)builder->model->clips.count,
                   .seconds = nwn_number(block, NWN_LENGTH),
                   .inherited = owner ? owner->model->name : "",
                   .attributes = nwn_attributes_of(job, block, false)};
    for (size_t i = 0; i < block->statements.count; i++) {
        const NwnStatement *event = &block->statements.at[i];
        if (event->keyword == &nwn_keywords[NWN_EVENT]) {
            OB_PUSH(job, clip.events,
                    (ObEvent){.name = event->words.at[0], .time = event->numbers.at[0]});
        }
    }
    if (clip.seconds < 0 && !owner) {
        ob_warn_on(job, "negative-length", OB_CULPRIT(CLIP, clip.name),
                   "clip \"%s\" has a length of %g s, and plays as one of 0", clip.name,
                   clip.seconds);
    }
    ObArena mark = job->scratch;
    NwnBlocks nodes = nwn_blocks(job, block, NWN_NODE);
    const int32_t *bound = nwn_bind(job, nodes, builder->nodes, &builder->names, owner);
    for (size_t i = 0; i < nodes.count; i++) {
        if (bound[i] != OB_NONE) {
            add_tracks(builder, &clip, nodes.at[i], builder->nodes.at[bound[i]], scale);
        } else if (!owner && nwn_has_keys(nodes.at[i])) {
            ob_warn_on(job, "track-without-node", OB_CULPRIT(CLIP, clip.name),
                       "clip \"%s\" keys \"%s\", which is no node of the model; saving it fresh "
                       "leaves those keys out",
                       clip.name, nodes.at[i]->name);
        }
    }
    /* An inherited clip's root is this model's, whatever its name. */
    for (size_t i = 0; owner && nodes.count > 0 && bound[0] != OB_NONE && i < clip.attributes.count;
         i++) {
        ObAttribute *attribute = &clip.attributes.at[i];
        if (attribute->type == OB_TEXT && ob_same_name(attribute->text, nodes.at[0]->name)) {
            attribute->text = builder->nodes.at[bound[0]]->name;
        }
    }
    ob_arena_rewind(&job->scratch, mark);
    clip.loop = seems_to_loop(&clip);
    OB_PUSH(job, builder->model->clips, clip);
}
