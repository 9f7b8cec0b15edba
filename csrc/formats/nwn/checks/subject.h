/* Holds what the checks share about the model that they look at, and lists them. */
#pragma once

#include "formats/nwn/attributes.h"
#include "formats/nwn/kinds.h"
#include "formats/nwn/syntax.h"
#include "model/findings.h"

typedef struct {
    ObChecker *checker;
    ObJob *job;
    const ObModel *model;
    /* This is what nwn_kind_of returns, or "BODY_PART", "ROBE" or "ITEM". */
    const char *kind;
    const char *made_as; /* This is the kind that the artist chose, or "". */
    const NwnFile *file; /* It is NULL unless the model is as it was read. */
    const char *supermodel;
    /* It names a supermodel whose clips are not at hand. */
    bool lacks_inherited_clips;
    NwnType *types;
    /* These hold each node's keyed settings, as lists that `keyed_next` links. */
    int32_t *keyed_first, *keyed_next;
    const char **keyed_names;
} NwnSubject;

NwnSubject nwn_subject(ObChecker *checker, const ObModel *model);

static inline bool nwn_is_kind(const NwnSubject *subject, const char *kind) {
    return strcmp(subject->kind, kind) == 0;
}

static inline ObPartIndex nwn_of_node(size_t node) {
    return (ObPartIndex){OB_OF_NODE, node};
}

static inline ObPartIndex nwn_of_mesh(const ObModel *model, const ObMesh *mesh) {
    return (ObPartIndex){OB_OF_MESH, (size_t)(mesh - model->meshes.at)};
}

/* Returns the type of a mesh's node. */
NwnType nwn_node_type_of(const NwnSubject *subject, const ObMesh *mesh);

/* Returns the largest number of a node's setting, or what the game takes if it is absent. */
double nwn_setting(const NwnSubject *subject, int32_t node, const char *keyword);

/* Returns a setting that is a word, or "" if it is absent or says NULL. */
const char *nwn_word_setting(ObAttributes attributes, const char *name);

/* Returns whether any clip keys that setting of the node. */
bool nwn_is_keyed(const NwnSubject *subject, int32_t node, const char *keyword);

/* Returns whether a setting is above 0 at rest, or may be in a clip. */
bool nwn_may_be_positive(const NwnSubject *subject, int32_t node, const char *keyword);

/* Returns the clip of that name in any letter case, or NULL. */
const ObClip *nwn_clip_named(const ObModel *model, const char *name);

/* Returns whether the name is one of the words, in any letter case. Spaces part the words. */
bool nwn_is_one_of(const char *name, const char *words);

/* Returns a list for a message with the name at its end. */
const char *nwn_listed(ObJob *job, const char *list, const char *name);

/* Returns whether the model is a walkmesh that was opened by itself. */
bool nwn_is_lone_walkmesh(const ObModel *model);

void nwn_check_names(const NwnSubject *subject);
void nwn_check_tree(const NwnSubject *subject);
void nwn_check_meshes(const NwnSubject *subject);
void nwn_check_skins(const NwnSubject *subject);
void nwn_check_lists(const NwnSubject *subject);
void nwn_check_effects(const NwnSubject *subject);
void nwn_check_clips(const NwnSubject *subject);
void nwn_check_rig(const NwnSubject *subject);
void nwn_check_parts(const NwnSubject *subject);
void nwn_check_walkmeshes(const NwnSubject *subject);
void nwn_check_lone_walkmesh(const NwnSubject *subject);
