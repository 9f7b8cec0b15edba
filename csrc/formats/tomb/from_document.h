/* Makes records from a document. A part whose values are the base's takes the base's record. */
#pragma once

#include "formats/tomb/rig.h"
#include "formats/tomb/slots.h"

typedef struct {
    ObJob *job;
    const ObWriteRequest *request;
    const TombWad *base; /* It may be in any of the formats, or NULL. */
    bool keeps_bytes;    /* The base is also the file being written over. */
    TombWad wad;
    int32_t *image_of; /* This maps the document's images to the wad's. */
} TombExporter;

/* This is one model on its way to its records. Without a base the old parts are NULL. */
typedef struct {
    ObJob *job;
    TombExporter *exporter;
    const ObModel *model, *old_model;
    const TombObject *old;
    TombRig rig;
    TombObject object;
    bool reshaped;        /* A vertex or a pivot has moved. */
    int32_t *plain_image; /* This has the image that was made for each material without one. */
} TombDraft;

/* Returns the game of the file being written. `layout` is as in the next function. */
int32_t tomb_target_game(const ObWriteRequest *request, const ObFormat *format,
                         const TombWad *layout);

/* Returns the request's document as records. `layout` is the file to write over, or NULL. If it is
 * not the base, it keeps its own objects but for those in the document's slots. The result also has
 * its other fields. */
TombWad tomb_from_document(ObJob *job, const ObWriteRequest *request, const ObFormat *format,
                           const TombWad *base, const TombWad *layout);

TombMesh tomb_mesh_from_document(TombDraft *model, const TombLimb *limb, bool is_skin);
void tomb_clips_from_document(TombDraft *draft);

/* Fills in the links, state changes and commands of the animations, which have their keys. */
void tomb_events_from_document(TombDraft *draft, ObClips clips);

const TombAnimation *tomb_old_animation(const TombDraft *draft, const ObClip *clip);

/* Returns a new part's source, which is the old one's if this file has its bytes. */
static inline TombSource tomb_source_from(const TombDraft *draft, const TombSource *old,
                                          bool same) {
    return (TombSource){old && draft->exporter->keeps_bytes ? old->bytes : (ObBytes){0}, !same};
}

/* Returns the name to store, which is the old record's while the part's has not changed. A .wad
 * stores none. */
const char *tomb_stored_name(const TombDraft *draft, const char *name, const char *old_name,
                             const char *old_stored);
