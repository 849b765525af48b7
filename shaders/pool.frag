#version 330
// The fragment kernel of the infinite plane: advances the slices that pool.vert lists by GENERATIONS
// (1 to 6). Each fragment makes one texel from the 3 x 5 around it, as two overlapping strips.
#include "layout.glsl"
#include "rule.glsl"
#define STRIP 5
#include "strip.glsl"

uniform usampler2D board;
flat in uvec3 above, level, below;
out uvec4 result;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy) & 3;
    uvec4 low[STRIP], high[STRIP], everywhere[STRIP];
    for (int i = 0; i < STRIP; i++) {
        int y = at.y + i - STRIP / 2;
        uvec3 slices = (y < 0 ? above : y > 3 ? below : level) + (uint(y & 3) << 16);
        uint middle = slices.y + uint(at.x);
        uvec4 left = fetch(board, unpack_texel(at.x == 0 ? slices.x + 3u : middle - 1u));
        uvec4 own = fetch(board, unpack_texel(middle));
        uvec4 right = fetch(board, unpack_texel(at.x == 3 ? slices.z : middle + 1u));
        low[i] = (own << 8) | (left >> 24);     // columns -8 to 23
        high[i] = (own >> 8) | (right << 24);   // columns 8 to 39
        everywhere[i] = uvec4(~0u);
    }
    result = ((advance(low, everywhere) >> 8) & 0xffffu) | ((advance(high, everywhere) >> 8) << 16);
}
