/* Declares Tomb Raider's hooks that answer queries and make files other than models. */
#pragma once

#include "formats/format.h"

/* Implements ObFormat.make. "graph" is the state machine of each model, or of the option `model`,
 * for Graphviz. "sound" is the .sam and .sfx of a .wad that is as it was read, with the options
 * `sample` and `number` added to them. */
ObFiles tomb_make(ObJob *job, const ObDocument *document, const char *what, ObAttributes options);

ObFloats tomb_key_boxes(ObJob *job, const ObDocument *document, int32_t model, int32_t clip);
ObTextPairs tomb_slot_names(ObJob *job, const ObDocument *document, ObAttributes options);
ObSounds tomb_sound_names(ObJob *job, const ObDocument *document);
