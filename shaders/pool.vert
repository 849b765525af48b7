#version 330
// One point of 4 x 4 texels for each awake slice of a tile: 128 cells by 16. A tile drawn as two
// triangles would be shaded nearly twice over, because their diagonal crosses every block of pixels.
#include "layout.glsl"

const uint SLICE = 4u << 16;   // from one slice's place to the next
const uint LAST = 7u;

in uvec3 tiles_above, tiles_level, tiles_below;   // where the tiles of the 3 x 3 block start in the atlas
in uint slice;
uniform vec2 target_size;
flat out uvec3 above, level, below;               // the same for slices

void main() {
    level = tiles_level + slice * SLICE;
    above = slice == 0u ? tiles_above + LAST * SLICE : level - SLICE;
    below = slice == LAST ? tiles_below : level + SLICE;
    gl_Position = vec4(vec2(unpack_texel(level.y) + 2) / target_size * 2.0 - 1.0, 0.0, 1.0);
    gl_PointSize = 4.0;
}
