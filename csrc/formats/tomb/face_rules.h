/* Brings the new and edited faces of a .wad2 within what Tomb Editor's compilers take. They clamp
 * each corner to its image, so no texture repeats, and for the classic engines they ignore the
 * texture of a face that spans over 256 pixels. */
#pragma once

#include "formats/tomb/records.h"

/* Shifts the UVs of such faces by whole images, repeats small images, and cuts what is left over.
 * It also cuts a concave quad in two, since the engines differ in which diagonal they take. */
void tomb_apply_face_rules(ObJob *job, TombObjects objects, TombWad *wad);
