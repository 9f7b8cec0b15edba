/* Changes a clip's timing so that it means the same to the game. */
#pragma once

#include "formats/tomb/records.h"

/* Implements ObFormat.change_timing. */
void tomb_change_timing(ObClipEdit edit, ObTiming timing);

/* Returns whether a timing tool gave the clip its length, and so has moved all that names its
 * frames. */
bool tomb_is_followed(const ObClip *clip);
