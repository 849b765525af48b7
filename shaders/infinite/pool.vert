#version 330
// One square point for each job, which is a slice of a tile: 4 x 4 texels.
#include "cells/layout.glsl"

in uvec2 job;   // its first texel's place; its tile's entry in the table of neighbours
uniform vec2 target_size;
flat out int entry;

void main() {
    entry = int(job.y);
    gl_Position = vec4((vec2(unpack_texel(job.x)) + 0.5 * float(TILE.x)) / target_size * 2.0 - 1.0, 0.0, 1.0);
    gl_PointSize = float(TILE.x);
}
