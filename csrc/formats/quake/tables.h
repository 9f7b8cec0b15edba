/* Defines the fixed table of normals that Quake's files index into. */
#pragma once

enum { QUAKE_NORMALS = 162 };

extern const float quake_normals[QUAKE_NORMALS][3];
