#include "formats/attribute_tables.h"

#include "formats/formats.h"

typedef struct {
    ObJob *job;
    OB_ARRAY(ObAttributeSpecs) tables;
} Validator;

/* A document's own game comes first, since its table has nearly all that will be looked up. */
static Validator validator_for(ObJob *job, const char *format) {
    static const ObAttributeSpec common[] = {OB_COMMON_ATTRIBUTES(OB_SPEC)};
    Validator validator = {job, {0}};
    for (const ObFormat *const *each = ob_formats; *each; each++) {
        if (strcmp((*each)->name, format) == 0) {
            OB_PUSH(job, validator.tables, (*each)->attributes(job));
        }
    }
    OB_PUSH(job, validator.tables, (ObAttributeSpecs){common, OB_COUNT(common)});
    for (const ObFormat *const *each = ob_formats; *each; each++) {
        if (each == ob_formats || each[-1]->attributes != (*each)->attributes) {
            OB_PUSH(job, validator.tables, (*each)->attributes(job));
        }
    }
    return validator;
}

static bool has_type(const ObAttribute *attribute, ObAttributeType type) {
    /* Python's empty tuple does not tell what it would hold. */
    bool is_empty = attribute->type == OB_INTS && attribute->ints.count == 0;
    return attribute->type == type || (is_empty && type == OB_FLOATS);
}

/* Returns the attribute's row, else one that differs only in its type, else NULL. */
static const ObAttributeSpec *spec_of(const Validator *validator, const ObAttribute *attribute,
                                      ObAttributeOwner owner) {
    const ObAttributeSpec *namesake = NULL;
    for (size_t i = 0; i < validator->tables.count; i++) {
        ObAttributeSpecs table = validator->tables.at[i];
        for (const ObAttributeSpec *spec = table.at; spec < table.at + table.count; spec++) {
            if (!(spec->owners & owner) || !ob_spec_has_name(spec, attribute->name)) {
                continue;
            }
            if (has_type(attribute, spec->type)) {
                return spec;
            }
            namesake = spec;
        }
    }
    return namesake;
}

/* Fails for the first attribute that no table lists. `what` describes an attribute of this list in
 * the error. */
static void validate(const Validator *validator, ObAttributes list, ObAttributeOwner owner,
                     const char *what, ObCulprit culprit) {
    static const char *const types[] = {
        [OB_INTS] = "integers", [OB_FLOATS] = "floats", [OB_TEXT] = "text", [OB_BYTES] = "bytes"};
    for (size_t i = 0; i < list.count; i++) {
        const ObAttribute *attribute = &list.at[i];
        const ObAttributeSpec *spec = spec_of(validator, attribute, owner);
        if (!spec) {
            ob_fail_on(validator->job, OB_BAD_ARGUMENT, culprit, "there is no %s \"%s\"", what,
                       attribute->name);
        }
        if (!has_type(attribute, spec->type)) {
            ob_fail_on(validator->job, OB_BAD_ARGUMENT, culprit, "the %s \"%s\" takes %s, not %s",
                       what, attribute->name, types[spec->type], types[attribute->type]);
        }
    }
}

static void validate_model(const Validator *validator, const ObModel *model) {
    validate(validator, model->attributes, OB_ON_MODEL, "model attribute", (ObCulprit){0});
    for (size_t i = 0; i < model->nodes.count; i++) {
        const ObNode *node = &model->nodes.at[i];
        validate(validator, node->attributes, OB_ON_NODE, "node attribute",
                 OB_CULPRIT(NODE, node->name));
    }
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        validate(validator, mesh->attributes, OB_ON_MESH, "mesh attribute",
                 OB_CULPRIT(MESH, mesh->name));
    }
    for (size_t i = 0; i < model->materials.count; i++) {
        const ObMaterial *material = &model->materials.at[i];
        validate(validator, material->attributes, OB_ON_MATERIAL, "material attribute",
                 OB_CULPRIT(MATERIAL, material->name));
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        const ObClip *clip = &model->clips.at[i];
        validate(validator, clip->attributes, OB_ON_CLIP, "clip attribute",
                 OB_CULPRIT(CLIP, clip->name));
        for (size_t k = 0; k < clip->events.count; k++) {
            validate(validator, clip->events.at[k].attributes, OB_ON_EVENT, "event attribute",
                     OB_CULPRIT(CLIP, clip->name));
        }
    }
}

void ob_validate_attributes(ObJob *job, const ObDocument *document) {
    Validator validator = validator_for(job, document->format);
    validate(&validator, document->attributes, OB_ON_DOCUMENT, "document attribute",
             (ObCulprit){0});
    for (size_t i = 0; i < document->models.count; i++) {
        validate_model(&validator, &document->models.at[i]);
    }
}

void ob_validate_options(ObJob *job, ObAttributes options) {
    Validator validator = validator_for(job, "");
    validate(&validator, options, OB_ON_OPTIONS, "option", (ObCulprit){0});
}
