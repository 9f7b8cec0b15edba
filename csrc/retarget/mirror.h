/* Makes the left-handed clip of a right-handed one. */
#pragma once

#include "retarget/skeleton.h"

/* Returns the clip as a mirror shows it, with left and right exchanged in its events' names too.
 * Its keys keep their times, and mirroring again gives the first clip back. */
ObClip ob_mirrored_clip(ObJob *job, const ObSkeleton *skeleton, const ObClip *clip);
