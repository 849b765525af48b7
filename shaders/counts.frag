#version 330
// The live cells in each square of 2^LEVEL cells a side (LEVEL 0 to 5), straight from the state.
#include "layout.glsl"

const int SIDE = 1 << LEVEL;

uniform usampler2D board;
uniform ivec4 counted;   // cells outside this area are a ghost border
flat in ivec4 area;      // the squares to count
flat in ivec4 data;      // xy: the first cell of the first of them
out float count;

void main() {
    ivec2 corner = data.xy + (ivec2(gl_FragCoord.xy) - area.xy) * SIDE;
    ivec4 square = ivec4(corner, min(corner + SIDE, counted.zw));
    ivec2 texel = texel_of(corner);
    uint total = 0u;
    for (int y = 0; y < max(SIDE / TEXEL.y, 1); y++)
        total += count_cells(fetch(board, texel + ivec2(0, y)) & area_mask(texel + ivec2(0, y), square));
    count = float(total);
}
