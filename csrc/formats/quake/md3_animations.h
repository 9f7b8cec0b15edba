/* Reads and writes animation.cfg, which lists a Quake III player's clips in a fixed order. */
#pragma once

#include "formats/format.h"

#define MD3_ANIMATIONS_FILE "animation.cfg"

/* Rows before the first of these move both parts. Those from MD3_TEAM_ROWS on are Team Arena's,
 * which move the torso and may be left out. */
enum {
    MD3_TORSO_GESTURE = 6,
    MD3_TORSO_STAND = 11,
    MD3_LEGS_WALKCR = 13,
    MD3_LEGS_IDLE = 22,
    MD3_TEAM_ROWS = 25,
    MD3_ROWS = 31
};

extern const char *const md3_row_names[MD3_ROWS];

typedef struct {
    int32_t first, count; /* These are frames of its part's own file. */
    bool is_reversed;
    int32_t loop_frames; /* So many of its last frames repeat. */
    double fps;
} Md3Row;

typedef struct {
    Md3Row rows[MD3_ROWS];
    size_t count;
    /* The text numbers the legs' frames as if so many of the torso's stood before them. */
    int32_t skip;
    ObAttributes settings; /* These are the keywords before the rows, as a model's attributes. */
    /* The next fields describe a text that was read. Each row has four numbers in it. */
    ObBytes text;
    ObBytes numbers[MD3_ROWS][4];
} Md3Animations;

static inline bool md3_row_moves_legs(size_t row) {
    return row < MD3_TORSO_GESTURE || (row >= MD3_LEGS_WALKCR && row < MD3_TEAM_ROWS);
}

static inline bool md3_row_moves_torso(size_t row) {
    return row < MD3_LEGS_WALKCR || row >= MD3_TEAM_ROWS;
}

/* Reads the text as the game does, but keeps each row within the frames that the parts have. The
 * game takes no text with fewer than MD3_TEAM_ROWS rows. */
Md3Animations md3_read_animations(ObJob *job, ObBytes text, int32_t legs_frames,
                                  int32_t torso_frames);

/* Returns the text. It is that of `base`, unless that is NULL, with only what differs replaced. */
ObBytes md3_write_animations(ObJob *job, const Md3Animations *animations,
                             const Md3Animations *base);
