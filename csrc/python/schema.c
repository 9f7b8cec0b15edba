#include "python/schema.h"

#include "anim/fcurves/batch.h"
#include "anim/pose.h"
#include "formats/format.h"
#include "retarget/bone_match.h"
#include "rigging/fit.h"

#define SCHEMA(Name, ...)                                                                          \
    {                                                                                              \
        #Name, sizeof(Ob##Name), (const Field[]) {                                                 \
            __VA_ARGS__, {0}                                                                       \
        }                                                                                          \
    }

// clang-format off
const Schema image_schema = SCHEMA(Image,
    FIELD(ObImage, name, FIELD_TEXT),
    FIELD(ObImage, origin, FIELD_INT),
    FIELD(ObImage, width, FIELD_INT),
    FIELD(ObImage, height, FIELD_INT),
    FIELD(ObImage, pixels, FIELD_BYTES),
    FIELD(ObImage, palette, FIELD_BYTES, .width = 4),
    FIELD(ObImage, link, FIELD_TEXT));

static const Schema material_schema = SCHEMA(Material,
    FIELD(ObMaterial, name, FIELD_TEXT),
    FIELD(ObMaterial, origin, FIELD_INT),
    FIELD(ObMaterial, texture, FIELD_TEXT),
    FIELD(ObMaterial, images, FIELD_INTS),
    FIELD(ObMaterial, image_ends, FIELD_DOUBLES),
    FIELD(ObMaterial, attributes, FIELD_ATTRIBUTES));

const Schema node_schema = SCHEMA(Node,
    FIELD(ObNode, name, FIELD_TEXT),
    FIELD(ObNode, origin, FIELD_INT),
    FIELD(ObNode, parent, FIELD_INT),
    FIELD(ObNode, translation, FIELD_VECTOR, .width = 3),
    FIELD(ObNode, rotation, FIELD_VECTOR, .width = 4),
    FIELD(ObNode, scale, FIELD_VECTOR, .width = 3),
    FIELD(ObNode, attributes, FIELD_ATTRIBUTES));

static const Schema layer_schema = SCHEMA(Layer,
    FIELD(ObLayer, name, FIELD_TEXT),
    FIELD(ObLayer, domain, FIELD_INT),
    FIELD(ObLayer, values, FIELD_INTS),
    FIELD(ObLayer, width, FIELD_INT),
    FIELD(ObLayer, floats, FIELD_FLOATS));

static const Schema uv_set_schema = SCHEMA(UvSet,
    FIELD(ObUvSet, name, FIELD_TEXT),
    FIELD(ObUvSet, uvs, FIELD_FLOATS, .width = 2));

static const Schema frame_schema = SCHEMA(Frame,
    FIELD(ObFrame, name, FIELD_TEXT),
    FIELD(ObFrame, origin, FIELD_INT),
    FIELD(ObFrame, positions, FIELD_FLOATS, .width = 3),
    FIELD(ObFrame, normals, FIELD_FLOATS, .width = 3),
    FIELD(ObFrame, uvs, FIELD_FLOATS, .width = 2));

static const Schema skin_schema = SCHEMA(Skin,
    FIELD(ObSkin, nodes, FIELD_INTS),
    FIELD(ObSkin, inverse_binds, FIELD_FLOATS, .width = 16),
    FIELD(ObSkin, starts, FIELD_INTS),
    FIELD(ObSkin, slots, FIELD_INTS),
    FIELD(ObSkin, weights, FIELD_FLOATS));

const Schema mesh_schema = SCHEMA(Mesh,
    FIELD(ObMesh, name, FIELD_TEXT),
    FIELD(ObMesh, origin, FIELD_INT),
    FIELD(ObMesh, node, FIELD_INT),
    FIELD(ObMesh, positions, FIELD_FLOATS, .width = 3),
    FIELD(ObMesh, face_starts, FIELD_INTS),
    FIELD(ObMesh, corners, FIELD_INTS),
    FIELD(ObMesh, face_materials, FIELD_INTS),
    FIELD(ObMesh, vertex_origins, FIELD_INTS),
    FIELD(ObMesh, face_origins, FIELD_INTS),
    FIELD(ObMesh, uv_sets, FIELD_RECORDS, .schema = &uv_set_schema),
    FIELD(ObMesh, layers, FIELD_RECORDS, .schema = &layer_schema),
    FIELD(ObMesh, skin, FIELD_RECORD, .schema = &skin_schema),
    FIELD(ObMesh, frames, FIELD_RECORDS, .schema = &frame_schema),
    FIELD(ObMesh, attributes, FIELD_ATTRIBUTES));

const Schema track_schema = SCHEMA(Track,
    FIELD(ObTrack, channel, FIELD_INT),
    FIELD(ObTrack, target, FIELD_INT),
    FIELD(ObTrack, frame, FIELD_INT),
    FIELD(ObTrack, property, FIELD_TEXT),
    FIELD(ObTrack, interpolation, FIELD_INT),
    FIELD(ObTrack, width, FIELD_INT),
    FIELD(ObTrack, times, FIELD_DOUBLES),
    FIELD(ObTrack, values, FIELD_FLOATS));

static const Schema event_schema = SCHEMA(Event,
    FIELD(ObEvent, name, FIELD_TEXT),
    FIELD(ObEvent, time, FIELD_DOUBLE),
    FIELD(ObEvent, duration, FIELD_DOUBLE),
    FIELD(ObEvent, attributes, FIELD_ATTRIBUTES));

const Schema clip_schema = SCHEMA(Clip,
    FIELD(ObClip, name, FIELD_TEXT),
    FIELD(ObClip, origin, FIELD_INT),
    FIELD(ObClip, seconds, FIELD_DOUBLE),
    FIELD(ObClip, rate, FIELD_DOUBLE),
    FIELD(ObClip, loop, FIELD_BOOL),
    FIELD(ObClip, inherited, FIELD_TEXT),
    FIELD(ObClip, tracks, FIELD_RECORDS, .schema = &track_schema),
    FIELD(ObClip, events, FIELD_RECORDS, .schema = &event_schema),
    FIELD(ObClip, attributes, FIELD_ATTRIBUTES));

const Schema model_schema = SCHEMA(Model,
    FIELD(ObModel, name, FIELD_TEXT),
    FIELD(ObModel, origin, FIELD_INT),
    FIELD(ObModel, wraps, FIELD_BOOL),
    FIELD(ObModel, is_companion, FIELD_BOOL),
    FIELD(ObModel, nodes, FIELD_RECORDS, .schema = &node_schema),
    FIELD(ObModel, meshes, FIELD_RECORDS, .schema = &mesh_schema),
    FIELD(ObModel, materials, FIELD_RECORDS, .schema = &material_schema),
    FIELD(ObModel, clips, FIELD_RECORDS, .schema = &clip_schema),
    FIELD(ObModel, attributes, FIELD_ATTRIBUTES));

const Schema document_schema = SCHEMA(Document,
    FIELD(ObDocument, format, FIELD_TEXT),
    FIELD(ObDocument, metres_per_unit, FIELD_DOUBLE),
    FIELD(ObDocument, models, FIELD_RECORDS, .schema = &model_schema),
    FIELD(ObDocument, images, FIELD_RECORDS, .schema = &image_schema),
    FIELD(ObDocument, attributes, FIELD_ATTRIBUTES));

const Schema file_schema = SCHEMA(File,
    FIELD(ObFile, name, FIELD_TEXT),
    FIELD(ObFile, bytes, FIELD_BLOB));

const Schema companion_schema = SCHEMA(Companion,
    FIELD(ObCompanion, wanted, FIELD_TEXT),
    FIELD(ObCompanion, name, FIELD_TEXT),
    FIELD(ObCompanion, bytes, FIELD_BLOB),
    FIELD(ObCompanion, naming, FIELD_INT),
    FIELD(ObCompanion, occasion, FIELD_INT),
    FIELD(ObCompanion, reference, FIELD_TEXT),
    FIELD(ObCompanion, is_copy, FIELD_BOOL),
    FIELD(ObCompanion, own_pattern, FIELD_TEXT),
    FIELD(ObCompanion, folder, FIELD_TEXT),
    FIELD(ObCompanion, is_pooled, FIELD_BOOL),
    FIELD(ObCompanion, replaces_stock, FIELD_BOOL),
    FIELD(ObCompanion, spare_start, FIELD_TEXT),
    FIELD(ObCompanion, spare_end, FIELD_TEXT));

const Schema copy_schema = SCHEMA(Copy,
    FIELD(ObCopy, texture, FIELD_TEXT),
    FIELD(ObCopy, name, FIELD_TEXT),
    FIELD(ObCopy, bytes, FIELD_BLOB),
    FIELD(ObCopy, is_moved, FIELD_BOOL));

const Schema tick_schema = SCHEMA(Tick,
    FIELD(ObTick, clip, FIELD_INT),
    FIELD(ObTick, frame, FIELD_INT),
    FIELD(ObTick, state, FIELD_INT),
    FIELD(ObTick, position, FIELD_VECTOR, .width = 3),
    FIELD(ObTick, turned, FIELD_BOOL),
    FIELD(ObTick, airborne, FIELD_BOOL),
    FIELD(ObTick, speed, FIELD_FLOAT),
    FIELD(ObTick, fall_speed, FIELD_FLOAT),
    FIELD(ObTick, floor, FIELD_FLOAT),
    FIELD(ObTick, landing_goal, FIELD_INT));

const Schema finding_schema = SCHEMA(Finding,
    FIELD(ObFinding, is_error, FIELD_BOOL),
    FIELD(ObFinding, code, FIELD_TEXT),
    FIELD(ObFinding, message, FIELD_TEXT),
    FIELD(ObFinding, model, FIELD_INT),
    FIELD(ObFinding, kind, FIELD_TEXT),
    FIELD(ObFinding, index, FIELD_INT),
    FIELD(ObFinding, name, FIELD_TEXT));

const Schema pose_schema = SCHEMA(Pose,
    FIELD(ObPose, matrices, FIELD_FLOATS, .width = 16),
    FIELD(ObPose, positions, FIELD_FLOATS, .width = 3),
    FIELD(ObPose, low, FIELD_VECTOR, .width = 3),
    FIELD(ObPose, high, FIELD_VECTOR, .width = 3));

const Schema fit_schema = SCHEMA(Fit,
    FIELD(ObFit, model, FIELD_RECORD, .schema = &model_schema),
    FIELD(ObFit, error, FIELD_DOUBLE),
    FIELD(ObFit, worst, FIELD_DOUBLE),
    FIELD(ObFit, size, FIELD_DOUBLE));

const Schema player_clip_schema = SCHEMA(PlayerClip,
    FIELD(ObPlayerClip, name, FIELD_TEXT),
    FIELD(ObPlayerClip, frames, FIELD_INT),
    FIELD(ObPlayerClip, spellings, FIELD_TEXTS));

const Schema bone_match_schema = SCHEMA(BoneMatch,
    FIELD(ObBoneMatch, sources, FIELD_INTS),
    FIELD(ObBoneMatch, is_sensible, FIELD_BOOL),
    FIELD(ObBoneMatch, is_same, FIELD_BOOL));

const Schema sound_schema = SCHEMA(Sound,
    FIELD(ObSound, number, FIELD_INT),
    FIELD(ObSound, name, FIELD_TEXT));

static const Schema bone_schema = SCHEMA(Bone,
    FIELD(ObBone, translation, FIELD_VECTOR, .width = 3),
    FIELD(ObBone, rotation, FIELD_VECTOR, .width = 4),
    FIELD(ObBone, twist, FIELD_VECTOR, .width = 4),
    FIELD(ObBone, unit, FIELD_FLOAT),
    FIELD(ObBone, scale, FIELD_FLOAT));

const Schema bone_spaces_schema = SCHEMA(BoneSpaces,
    FIELD(ObBoneSpaces, fps, FIELD_DOUBLE),
    FIELD(ObBoneSpaces, bones, FIELD_RECORDS, .schema = &bone_schema));

#define KEYS(member, ...) \
    {.name = #member, .offset = offsetof(ObCurves, keys.member), .kind = __VA_ARGS__}

static const Schema curves_schema = SCHEMA(Curves,
    FIELD(ObCurves, starts, FIELD_INTS),
    KEYS(points, FIELD_FLOATS, .width = 2),
    KEYS(left_handles, FIELD_FLOATS, .width = 2),
    KEYS(right_handles, FIELD_FLOATS, .width = 2),
    KEYS(interpolations, FIELD_BYTES),
    KEYS(kinds, FIELD_BYTES));

static const Schema curve_set_schema = SCHEMA(CurveSet,
    FIELD(ObCurveSet, channel, FIELD_INT),
    FIELD(ObCurveSet, target, FIELD_INT),
    FIELD(ObCurveSet, frame, FIELD_INT),
    FIELD(ObCurveSet, property, FIELD_TEXT),
    FIELD(ObCurveSet, rotation_mode, FIELD_TEXT),
    FIELD(ObCurveSet, width, FIELD_INT));

const Schema curve_batch_schema = SCHEMA(CurveBatch,
    FIELD(ObCurveBatch, sets, FIELD_RECORDS, .schema = &curve_set_schema),
    FIELD(ObCurveBatch, curves, FIELD_RECORD, .schema = &curves_schema));
// clang-format on

ItemType item_type(FieldKind kind) {
    static const ItemType types[] = {
        [FIELD_BYTES] = {"B", 1},
        [FIELD_INTS] = {"i", sizeof(int32_t)},
        [FIELD_FLOATS] = {"f", sizeof(float)},
        [FIELD_DOUBLES] = {"d", sizeof(double)},
    };
    return types[kind];
}
