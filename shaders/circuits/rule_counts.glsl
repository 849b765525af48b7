// rule.glsl for outer-totalistic rules.

// For each cell, how many of (left neighbour, itself, right neighbour) are alive: ones + 2 * twos.
struct Sums { uvec4 ones, twos; };
#define Edge uvec2
const Edge NO_EDGE = Edge(0u);

Sums row_sums(uvec4 left, uvec4 cells, uvec4 right) {
    uvec4 l = (cells << 1) | (left >> 31);   // one funnel shift each on NVIDIA
    uvec4 r = (cells >> 1) | (right << 31);
    return Sums(l ^ cells ^ r, l ^ ((l ^ cells) & (l ^ r)));
}

Edge top_row(Sums s)    { return Edge(s.ones.x, s.twos.x); }
Edge bottom_row(Sums s) { return Edge(s.ones.w, s.twos.w); }
Edge row_of(Sums s, int row) { return Edge(pick_row(s.ones, row), pick_row(s.twos, row)); }
Sums with_row(Sums s, int row, Edge e) { return Sums(put_row(s.ones, row, e.x), put_row(s.twos, row, e.y)); }

// Defines circuit(): the cells m and the two-bit sums a, b and c of three rows give the next cells.
#ifdef ANY_COUNTS
// gol_gpu/circuits/totalistic.py finds the gates.
uvec4 circuit(uvec4 m, uvec4 a0, uvec4 a1, uvec4 b0, uvec4 b1, uvec4 c0, uvec4 c1) {
#insert CIRCUIT
}
#elif !defined(MIXED)
#include "circuits/life.glsl"
#endif

// b and c are the same for both rows of a pair, so the compiler combines them only once.
// Circuits rely on m being a cell of row b or c.
uvec4 next_cells(uvec4 m, Sums s, Edge above, Edge below) {
    return circuit(m,
                   uvec4(above.x, s.ones.zy, below.x), uvec4(above.y, s.twos.zy, below.y),
                   s.ones.xxzz, s.twos.xxzz,
                   s.ones.yyww, s.twos.yyww);
}
