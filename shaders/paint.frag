#version 330
// Brings the cells of a stencil to life, or kills them.
uniform usampler2D board, stencil;
uniform bool erase;
flat in ivec4 data;   // xy: from a texel of the board to the stencil's
out uvec4 result;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    uvec4 old = texelFetch(board, at, 0), touched = texelFetch(stencil, at + data.xy, 0);
    result = erase ? old & ~touched : old | touched;
}
