/* Defines what the functions of _core that take documents and their parts share. */
#pragma once

#include "anim/fcurves/batch.h"
#include "anim/pose.h"
#include "formats/formats.h"
#include "python/call.h"
#include "retarget/bone_match.h"
#include "rigging/fit.h"

/* Each function uses the few fields that it needs. */
typedef struct {
    const ObDocument *document, *result;
    ObDocument parts;
    int32_t model, clip;
    const char *format, *what;
    double fps, frames, seconds, start, end, tolerance;
    bool snap, smooth, is_companion;
    ObTexts names;
    ObTextPairs keywords;
    ObBytes text;
    ObPlayerClips player_clips;
    ObSounds sounds;
    ObFloats boxes;
    ObFile file;
    ObFiles files, companions;
    ObAttributes options, stats, surfaces;
    ObWriteRequest request;
    ObCompanions written;
    ObImage image;
    ObMesh mesh;
    OB_ARRAY(ObMesh) meshes;
    ObModel assembled;
    ObPose pose;
    ObFit fit;
    int32_t bones, quarters;
    double factor;
    ObBoneSpaces spaces;
    ObCurveBatch batch;
    ObTracks tracks;
    ObFindings findings;
    ObTick tick;
    OB_ARRAY(ObTick) ticks;
    int32_t goal, count, axes;
    ObNode node;
    ObDoubles times;
    ObFloats matrices, uvs, floats;
    const ObDocument *target;
    ObBoneMatch match;
    ObInts sources;
    int32_t replaced, travel;
    ObClip new_clip;
} Data;

static inline const ObDocument *document_of(ObJob *job, const Data *data) {
    if (!data->document) {
        ob_fail(job, OB_BAD_ARGUMENT, "expected a document");
    }
    return data->document;
}

static inline const ObModel *model_of(ObJob *job, const Data *data) {
    if (!ob_in_range(data->model, document_of(job, data)->models.count)) {
        ob_fail(job, OB_BAD_ARGUMENT, "there is no model %d", data->model);
    }
    return &data->document->models.at[data->model];
}

static inline const ObClip *clip_of(ObJob *job, const Data *data) {
    const ObModel *model = model_of(job, data);
    if (!ob_in_range(data->clip, model->clips.count)) {
        ob_fail(job, OB_BAD_ARGUMENT, "there is no clip %d", data->clip);
    }
    return &model->clips.at[data->clip];
}

#define COMPANIONS FIELD(Data, companions, FIELD_FILES)
#define OPTIONS FIELD(Data, options, FIELD_ATTRIBUTES)
#define HANDLE(member) FIELD(Data, member, FIELD_DOCUMENT)
#define TEXT(member) FIELD(Data, member, FIELD_TEXT)
#define INT(member) FIELD(Data, member, FIELD_INT)
#define NUMBER(member) FIELD(Data, member, FIELD_DOUBLE)
#define RECORD(member, of) FIELD(Data, member, FIELD_RECORD, .schema = &of##_schema)
#define RECORDS(member, of) FIELD(Data, member, FIELD_RECORDS, .schema = &of##_schema)
#define FILE_BYTES FIELD(Data, file.bytes, FIELD_BLOB), TEXT(file.name)
#define CLIP HANDLE(document), INT(model), INT(clip)

/* Defines a function from its name, whether it returns warnings, its result and its arguments. */
#define FUNCTION(name, warns, result, ...)                                                         \
    static void work_##name(ObJob *job, void *data) {                                              \
        do_##name(job, data);                                                                      \
    }                                                                                              \
    static PyObject *call_##name(PyObject *module, PyObject *arguments, PyObject *keywords) {      \
        static const Field fields[] = {__VA_ARGS__, {0}};                                          \
        static const Call call = {work_##name, sizeof(Data), fields, result, warns};               \
        return run_call(module, arguments, keywords, &call);                                       \
    }

#define ENTRY(name)                                                                                \
    {#name, (PyCFunction)(void (*)(void))call_##name, METH_VARARGS | METH_KEYWORDS, NULL}
