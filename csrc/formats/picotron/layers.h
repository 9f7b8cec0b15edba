/* Converts frames of sprites to tracks, and back. Each node is a layer that shows one sprite at a
 * time: the property `sprite` says which, or is -1, and the node stands at its top left corner. The
 * image lies in the XZ plane and faces -Y, so what is drawn later has a lower Y. */
#pragma once

#include "model/document.h"

enum { PICO_TICKS_A_SECOND = 60, PICO_MOST_FRAMES = 65536 };

typedef struct {
    int32_t number;
    double x, y; /* These are in pixels, and y runs downward. */
} PicoSprite;

/* A frame lists its sprites in drawing order. */
typedef OB_ARRAY(PicoSprite) PicoFrame;
typedef OB_ARRAY(PicoFrame) PicoFrames;

/* Gives the model so many layers at least. */
void pico_add_layers(ObJob *job, ObModel *model, size_t count);

/* Adds the clip, with a stepped key for each frame. */
void pico_add_clip(ObJob *job, ObModel *model, ObClip clip, PicoFrames frames, ObDoubles times);

/* Returns what is drawn at that time. A step up to `slack` seconds later counts as taken. */
PicoFrame pico_frame_at(ObJob *job, const ObModel *model, const ObClip *clip, double seconds,
                        double slack);

/* Returns the file's own coordinate if the value is still that, and else the nearest whole
 * pixel. */
double pico_pixel(double now, double before);

/* Warns of all in the model that is more than sprites which move. */
void pico_warn_of_the_rest(ObJob *job, const ObModel *model);
