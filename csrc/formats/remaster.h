/* Describes a model for a modern engine: how the game draws it, and what the game does with it.
 *
 * A conversion to another old game drops all that only the source knows. Here each game instead
 * says what its attributes mean, in terms that no game owns. */
#pragma once

#include "base/json.h"
#include "formats/format.h"

/* This says what the alpha of a look's colour map does. */
typedef enum { OB_OPAQUE, OB_CUT_OUT, OB_BLENDED, OB_ADDITIVE, OB_BLENDING_COUNT } ObBlending;

/* These are the slots of the attribute `map_of`. */
typedef enum {
    OB_COLOUR_MAP,
    OB_NORMAL_MAP,
    OB_SPECULAR_MAP,
    OB_ROUGHNESS_MAP,
    OB_HEIGHT_MAP,
    OB_GLOW_MAP,
    OB_MAP_COUNT
} ObMapSlot;

/* A look is one way to draw faces. Its colours are sRGB. */
typedef struct {
    const char *name;
    int32_t maps[OB_MAP_COUNT]; /* These index the images, or are OB_NONE. */
    float tint[4];              /* It multiplies the colour map, and its fourth is the opacity. */
    float glow[3];              /* So much of its own colour shines without any light. */
    ObBlending blending;
    bool is_two_sided, is_pixelated, is_clamped;
    bool has_vertex_colours; /* The layer "colour" multiplies it. */
    bool is_on_page;         /* Its colour map also holds what other models show. */
    bool is_variant;         /* The game can show any such look in the place of another. */
    ObJson *extras;          /* It may be NULL. */
} ObLook;

typedef OB_ARRAY(ObLook) ObLooks;

/* A light shines in all directions from its node. Its range is in the game's units, or 0. */
typedef struct {
    int32_t node;
    float colour[3], intensity, range;
} ObLight;

/* A game's hook may add nodes, but keeps the nodes and clips that it is given in their places. */
struct ObRemaster {
    ObJob *job;
    const ObWriteRequest *request;
    /* It is in the game's axes and units. Its first node is a root that no clip moves, and the
     * names of its nodes and clips are final. */
    ObModel model;
    ObImages images;
    ObLooks looks; /* The faces' materials index these. */
    OB_ARRAY(ObLight) lights;
    /* docs/gltf.md describes the extras. Those of a node that the hook adds are not written. */
    OB_ARRAY(ObJson *) node_extras;
    OB_ARRAY(ObJson *) clip_extras;
    /* The game looks so many quarter turns away from -Y, and its unit is so many metres. */
    int32_t quarters;
    float metres_per_unit;
};

/* Gives each material a look from its images and its common attributes. It is smooth and two-sided,
 * and blends by its alpha. A model without materials gets one look. */
void ob_give_plain_looks(ObRemaster *remaster);

/* Returns a byte for each pixel of an image, which is 1 if a face shows it or can show it as its
 * colour. */
ObBytes ob_shown_pixels(const ObRemaster *remaster, int32_t image);

/* Makes a clip's root go from its place to each of the offsets, and notes the last one. */
void ob_key_root_motion(ObRemaster *remaster, size_t clip, ObDoubles times, ObFloats offsets);

/* These add what is given in the game's axes and units to extras, in those of glTF. A box has its
 * lowest corner and then its highest. */
void ob_extra_vector(const ObRemaster *remaster, ObJson *extras, const char *key,
                     const double *vector);
void ob_extra_box(const ObRemaster *remaster, ObJson *extras, const char *key, const double *box);

/* Adds an attribute under its own name, unless it is NULL or holds bytes. */
void ob_extra_attribute(ObJson *extras, const ObAttribute *attribute);

/* Adds an event to a clip's extras, and returns its object. */
ObJson *ob_extra_event(ObJson *extras, const ObEvent *event);
