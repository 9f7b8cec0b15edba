/* Makes names differ, since engines find nodes, clips and materials by them. */
#pragma once

#include "base/name_map.h"

/* A set of all zeros is empty. Letter case does not make names differ. */
typedef struct {
    ObNameMap taken;
    ObInts tries; /* The map's values index these, which count the namesakes so far. */
} GltfNames;

/* Takes the name and returns true, unless it is empty or taken. */
bool gltf_take_name(ObJob *job, GltfNames *names, const char *name);

/* Takes the name, or else `instead`, or else that with a number, and returns which. */
const char *gltf_unique_name(ObJob *job, GltfNames *names, const char *name, const char *instead);
