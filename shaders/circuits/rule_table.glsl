// rule.glsl for any table of 3 x 3 blocks. Nothing is summed beforehand: the circuit sees every cell.

struct Sums { uvec4 left, cells, right; };
#define Edge uvec3
const Edge NO_EDGE = Edge(0u);

Sums row_sums(uvec4 left, uvec4 cells, uvec4 right) {
    return Sums((cells << 1) | (left >> 31), cells, (cells >> 1) | (right << 31));
}

Edge top_row(Sums s)    { return Edge(s.left.x, s.cells.x, s.right.x); }
Edge bottom_row(Sums s) { return Edge(s.left.w, s.cells.w, s.right.w); }
Edge row_of(Sums s, int row) { return Edge(pick_row(s.left, row), pick_row(s.cells, row), pick_row(s.right, row)); }
Sums with_row(Sums s, int row, Edge e) {
    return Sums(put_row(s.left, row, e.x), put_row(s.cells, row, e.y), put_row(s.right, row, e.z));
}

// gol_gpu/circuits/table.py finds the gates.
uvec4 circuit(uvec4 nw, uvec4 n, uvec4 ne, uvec4 w, uvec4 m, uvec4 e, uvec4 sw, uvec4 s, uvec4 se) {
#insert CIRCUIT
}

uvec4 next_cells(uvec4 m, Sums s, Edge above, Edge below) {
    return circuit(uvec4(above.x, s.left.xyz), uvec4(above.y, s.cells.xyz), uvec4(above.z, s.right.xyz),
                   s.left, m, s.right,
                   uvec4(s.left.yzw, below.x), uvec4(s.cells.yzw, below.y), uvec4(s.right.yzw, below.z));
}
