/* Gives a new node the settings that the game has no good default for. */
#pragma once

#include "formats/nwn/keywords.h"

/* Adds those that an emitter, light, danglymesh or reference lacks. */
void nwn_complete_settings(ObJob *job, ObAttributes *attributes, NwnType type);
