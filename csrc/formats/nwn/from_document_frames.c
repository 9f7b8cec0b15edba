/* Writes an animmesh's samples in one clip. */
#include "anim/even_samples.h"
#include "anim/frames.h"
#include "formats/nwn/faces.h"
#include "formats/nwn/from_document.h"

/* Samples may stray this far from a curve, in metres or in widths of the texture. */
static const double tolerance = 5e-4;

static const NwnName own_statements[] = {NWN_SAMPLEPERIOD, NWN_VERTS,     NWN_FACES,
                                         NWN_TVERTS,       NWN_ANIMVERTS, NWN_ANIMTVERTS};

static const ObTrack *frame_track(const ObClip *clip, int32_t mesh) {
    for (size_t i = 0; clip && i < clip->tracks.count; i++) {
        if (ob_moves_vertices(&clip->tracks.at[i]) && clip->tracks.at[i].target == mesh) {
            return &clip->tracks.at[i];
        }
    }
    return NULL;
}

static bool same_frames(const ObMesh *mesh, const ObTrack *track, const ObMesh *old_mesh,
                        const ObTrack *before) {
    bool same = track->channel == OB_FRAME && OB_SAME(track->times, before->times);
    for (size_t key = 0; same && key < track->times.count; key++) {
        const ObFrame *frame = &mesh->frames.at[(size_t)track->values.at[key]];
        const ObFrame *old = &old_mesh->frames.at[(size_t)before->values.at[key]];
        same = OB_SAME(frame->positions, old->positions) && OB_SAME(frame->uvs, old->uvs);
    }
    return same;
}

static void write_samples(ObJob *job, NwnBlock *block, const NwnBlock *model_node,
                          const ObMesh *mesh, ObFrames frames) {
    size_t uv_count = nwn_row_count(nwn_get(model_node, NWN_TVERTS));
    ObInts texels = nwn_read_faces(job, model_node, true).texels;
    NwnStatement positions =
        nwn_rows(job, &nwn_keywords[NWN_ANIMVERTS], frames.count * ob_vertex_count(mesh));
    NwnStatement uvs = nwn_rows(job, &nwn_keywords[NWN_ANIMTVERTS], frames.count * uv_count);
    for (size_t i = 0; i < frames.count; i++) {
        for (size_t k = 0; k < mesh->positions.count; k++) {
            positions.numbers.at[i * mesh->positions.count + k] = frames.at[i].positions.at[k];
        }
        ObFloats shown = ob_uvs_shown(mesh, &frames.at[i]);
        for (size_t k = 0; shown.count > 0 && k < 2 * texels.count; k++) {
            if (ob_in_range(texels.at[k / 2], uv_count)) {
                uvs.numbers.at[3 * (i * uv_count + (size_t)texels.at[k / 2]) + k % 2] = shown.at[k];
            }
        }
    }
    nwn_set(job, block, positions);
    nwn_set(job, block, uvs);
}

void nwn_frames_from_document(const NwnExporter *exporter, NwnBlock *block, const ObClip *clip,
                              const ObClip *before) {
    ObJob *job = exporter->job;
    int32_t node = block->node;
    int32_t origin = exporter->model.nodes.at[node].origin;
    int32_t old_mesh = origin == OB_NONE ? OB_NONE : exporter->old_mesh_of[origin];
    const ObMesh *mesh = &exporter->written[node];
    /* Few meshes have frames, and a search of the tracks for each node would add up. */
    bool had_frames = old_mesh != OB_NONE && exporter->before.meshes.at[old_mesh].frames.count > 0;
    const ObTrack *track =
        mesh->frames.count > 0 ? frame_track(clip, exporter->mesh_of[node]) : NULL;
    const ObTrack *old = block->before && had_frames ? frame_track(before, old_mesh) : NULL;
    bool lists_stale = exporter->remeshed[node] && nwn_get(block, NWN_VERTS)->keyword;
    if (!lists_stale &&
        (track && old ? same_frames(mesh, track, &exporter->before.meshes.at[old_mesh], old)
                      : track == old)) {
        return;
    }
    for (size_t i = 0; i < OB_COUNT(own_statements); i++) {
        nwn_remove(block, &nwn_keywords[own_statements[i]]);
    }
    if (!track) {
        block->type = block->type == NWN_ANIMMESH ? NWN_DUMMY : block->type;
        return;
    }
    if (exporter->types[node] != NWN_ANIMMESH) {
        ob_warn_on(job, "vertex-frames-lost", OB_CULPRIT(MESH, block->name),
                   "only an animmesh has vertex frames, so those of the %s \"%s\" play in no clip",
                   nwn_type_names[exporter->types[node]], block->name);
        return;
    }
    ObEvenSamples samples = ob_even_samples(job, mesh, track->target, clip, tolerance);
    block->type = NWN_ANIMMESH;
    nwn_set(job, block, nwn_one_number(job, &nwn_keywords[NWN_SAMPLEPERIOD], samples.period));
    /* The game makes the clip's vertices from these lists, which must give the model's. */
    for (int name = NWN_VERTS; name <= NWN_MIRRORLIST; name++) {
        nwn_remove(block, &nwn_keywords[name]);
        NwnStatement list = *nwn_get(exporter->blocks[node], (NwnName)name);
        if (list.keyword) {
            nwn_set(job, block,
                    (NwnStatement){
                        .keyword = list.keyword, .width = list.width, .numbers = list.numbers});
        }
    }
    write_samples(job, block, exporter->blocks[node], mesh, samples.frames);
}
