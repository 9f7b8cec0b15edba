/* Reads and writes the animations of Picotron's two editors. Each writer returns `old` with the
 * clip's values in it. */
#pragma once

#include "formats/picotron/bank.h"
#include "formats/picotron/layers.h"
#include "formats/picotron/pod.h"

/* These read and write one of the `anims` of the Anim Editor's .anim. */
void pico_read_anim(ObJob *job, ObModel *model, const char *name, const Pod *animation);
const Pod *pico_with_anim(ObJob *job, const Pod *old, const ObModel *model, const ObClip *clip);

typedef struct {
    bool has[PICO_MOST_BANKS];
} PicoBankSet;

/* Returns the banks whose sprites an .anm shows. Sprite n is in bank n / 256. */
PicoBankSet pico_scrub_banks(ObJob *job, const Pod *root);

/* These recognise, read and write Scrub's .anm. `unit` is how many of its durations make a
 * second. */
bool pico_is_scrub(const Pod *root);
double pico_scrub_unit(ObJob *job, const PodFile *file);
void pico_read_scrub(ObJob *job, ObModel *model, const char *name, const Pod *animation,
                     double unit);
const Pod *pico_with_scrub(ObJob *job, const Pod *old, const ObModel *model, const ObClip *clip,
                           double unit);
