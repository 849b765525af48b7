#version 330
// Copies texels.
uniform usampler2D source;
flat in ivec4 data;   // xy: from a texel of the target to its source, if `moved`
uniform bool moved;
out uvec4 result;

void main() { result = texelFetch(source, ivec2(gl_FragCoord.xy) + (moved ? data.xy : ivec2(0)), 0); }
