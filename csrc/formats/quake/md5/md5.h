/* Reads and writes an .md5mesh with its .md5anim files. */
#pragma once

#include "formats/quake/clips.h"
#include "formats/quake/md5/animations.h"
#include "formats/remaster.h"

extern const ObFormat ob_md5_format;

/* Outside Quake, a clip that has no rate of its own gets this one. */
enum { MD5_USUAL_RATE = 30, MD5_MOST_WEIGHTS = 4 };

/* Q2PRO takes so many vertices or triangles, and so many weights, in one mesh. */
enum { MD5_Q2PRO_VERTICES = 6144, MD5_Q2PRO_WEIGHTS = 8192 };

/* These implement the hooks of ObFormat. */
void md5_read(ObJob *job, ObFile file, ObFiles companions, ObDocument *document);
ObBytes md5_write(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);
ObModel md5_to_common(ObJob *job, ObImages *images, const ObModel *model);
ObModel md5_to_kin(ObJob *job, ObImages *images, const ObModel *model);
ObModel md5_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                        const ObModel *model);
void md5_remaster(ObRemaster *remaster);
void md5_check(ObChecker *checker);

/* Adds the clips of a take to a model that has all its nodes. `holders` has the node that holds
 * each joint's vertices. */
void md5_add_clips(ObJob *job, const Md5Source *source, const Md5Take *take, const int32_t *holders,
                   ObModel *model);

/* Gives the model a take's frames as its only clips, cut as those of the original are. */
void md5_cut_as(ObJob *job, const Md5Source *source, const Md5Take *take,
                const QuakeOriginal *original, ObModel *model);

/* Warns of each mesh that has vertex frames, where those are left out. */
void md5_warn_of_frames(ObJob *job, const ObModel *model);

/* Returns whether a new model is written for Quake's engines, which play only one animation. */
bool md5_is_for_quake(ObJob *job, const ObWriteRequest *request);

/* Returns whether a model in that place is for Quake II. */
static inline bool md5_is_in_quake2(const QuakeOriginal *original) {
    return original->is_md2 || ob_ends_ignoring_case(original->folder, "/md5/");
}

/* Returns whether a model in that place is for either Quake. */
static inline bool md5_is_in_game(const QuakeOriginal *original) {
    return original->file_name || md5_is_in_quake2(original) ||
           ob_starts_ignoring_case(original->folder, "progs/");
}

/* Returns the base's record, also where none of its bytes may be reused. */
static inline const Md5Source *md5_earlier(const ObWriteRequest *request) {
    const ObDocument *earlier = request->earlier;
    return earlier && strcmp(earlier->format, ob_md5_format.name) == 0 ? earlier->encoding : NULL;
}
