/* Reads the models of a compiled level of Tomb Raider 1 to 5, for the PC. Among its rooms and
 * sounds a level has the sections of a .wad, with small changes from game to game. */
#pragma once

#include "formats/tomb/wad.h"

/* This is what the faces of a level refer to. */
typedef struct {
    int32_t game;
    /* A pixel is a palette's index in the first game, 16 bits in the next two, and then 32. */
    ObBytes pages;
    ObBytes textures;  /* Each of these object textures is a page and four corners on it. */
    ObBytes palette;   /* An entry is red, green and blue from 0 to 63. */
    ObBytes palette16; /* The second and third game colour faces by these entries of four bytes. */
} LevelLooks;

static inline size_t level_pixel_size(int32_t game) {
    return game == TOMB_TR1 ? 1 : game < TOMB_TR4 ? 2 : 4;
}

static inline size_t level_page_size(int32_t game) {
    return level_pixel_size(game) * TOMB_PAGE * TOMB_PAGE;
}

static inline size_t level_texture_size(int32_t game) {
    return game < TOMB_TR4 ? 20 : game == TOMB_TR4 ? 38 : 40;
}

bool level_sniff(ObBytes bytes);
void level_read(ObJob *job, TombWad *wad);

/* Fails if the file is a level of a kind that we don't read, and says which. */
void level_refuse_other_kinds(ObJob *job, ObFile file);
