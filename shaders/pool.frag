#version 330
// The fragment kernel of the infinite plane: advances the squares that pool.vert lists by GENERATIONS
// (1 to 6). Each fragment makes one texel from the 3 x 5 around it, as two overlapping strips.
#include "layout.glsl"
#include "rule.glsl"
#define STRIP 5
#include "strip.glsl"

uniform usampler2D board;
// Three texels an entry, ENTRIES_A_ROW to a row: the places of a tile's 3 x 3 block, row by row.
uniform usampler2D neighbours;
flat in int entry_at_left;
out uvec4 result;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy), at = texel & (TILE - 1);
    int entry = entry_at_left + (texel.x >> 2);
    ivec2 row = ivec2(3 * (entry & (ENTRIES_A_ROW - 1)), uint(entry) / uint(ENTRIES_A_ROW));
    uvec3 level = fetch(neighbours, row + ivec2(1, 0)).xyz;
    uvec3 nearer = fetch(neighbours, row + ivec2(at.y < TILE.y / 2 ? 0 : 2, 0)).xyz;   // above or below

    uvec4 low[STRIP], high[STRIP], everywhere[STRIP];
    for (int i = 0; i < STRIP; i++) {
        int y = at.y + i - STRIP / 2, within = y & (TILE.y - 1);
        uvec3 places = (y == within ? level : nearer) + (uint(within) << 16);
        uint middle = places.y + uint(at.x);
        uvec4 left = fetch(board, unpack_texel(at.x == 0 ? places.x + 3u : middle - 1u));
        uvec4 own = fetch(board, unpack_texel(middle));
        uvec4 right = fetch(board, unpack_texel(at.x == 3 ? places.z : middle + 1u));
        low[i] = (own << 8) | (left >> 24);     // columns -8 to 23
        high[i] = (own >> 8) | (right << 24);   // columns 8 to 39
        everywhere[i] = uvec4(~0u);
    }
    result = ((advance(low, everywhere) >> 8) & 0xffffu) | ((advance(high, everywhere) >> 8) << 16);
}
