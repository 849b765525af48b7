// A chore that gives each board the soup that soup.glsl gives a board of its size.
#include "batch/batch.glsl"
#include "cells/random_cells.glsl"

uniform usampler2D soups;   // the seed's low and high word, and the level

void chore(ivec2 at) {
    ivec2 board = board_at(at), own = at - board * SPAN;
    uvec4 soup = texelFetch(soups, board, 0);
    results[0] = soup_at(uvec4(own.x, 0, own.y, 0), soup.xy, int(soup.z)) & area_mask(own, BOARD);
}
