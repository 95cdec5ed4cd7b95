/* The words above and below a picture of paths. */
#ifndef MUSTER_COMMAND_PATHS_CAPTION_H
#define MUSTER_COMMAND_PATHS_CAPTION_H

#include "client/command/paths/picture.h"
#include "client/results/report/canvas.h"

enum { MARGIN = 200 }; /* In the canvas's units. */

void caption_write_heading(const canvas *sheet, const path_picture *picture, bool shows_cells);
void caption_write_legend(const canvas *sheet, const path_picture *picture, long width, long y);

#endif
