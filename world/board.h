/* The cells on which kinds search for their own way. */
#ifndef MUSTER_WORLD_BOARD_H
#define MUSTER_WORLD_BOARD_H

#include "world/terrain.h"

/* Replaces the board, which may be zeroed, by one over the area that `outline` bounds. */
void muster_board_lay(muster_board *board, const muster_terrain *terrain,
                      const muster_outline *outline);

#endif
