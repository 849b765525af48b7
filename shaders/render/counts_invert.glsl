// A chore that turns the counts of live cells into those of dead cells, in squares of 2^n cells per side.
uniform sampler2D counts;
uniform vec4 board;        // its edges, in squares from the first
uniform float full_count;  // of a square whose cells are all alive

void chore(ivec2 bin) {
    vec2 inside = clamp(min(vec2(bin + 1), board.zw) - max(vec2(bin), board.xy), 0.0, 1.0);
    results[0] = vec4(max(round(inside.x * inside.y * full_count) - texelFetch(counts, bin, 0).x, 0.0));
}
