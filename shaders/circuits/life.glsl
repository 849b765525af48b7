// B3/S23 in eight gates, found by a SAT search; g0 to g3 are shared by a pair of rows. Each gate has
// three inputs and, spelled exactly so, becomes one NVIDIA instruction. An equivalent spelling may not.
uvec4 circuit(uvec4 m, uvec4 a0, uvec4 a1, uvec4 b0, uvec4 b1, uvec4 c0, uvec4 c1) {
    uvec4 g0 = ((b1 ^ c1) & (c1 ^ b0)) ^ c1;
    uvec4 g1 = c1 ^ (c0 | b0);
    uvec4 g2 = g0 ^ (g1 ^ b1);
    uvec4 g3 = (g2 ^ (b0 | c0)) | (b0 & c0);
    uvec4 g4 = ~m & (g0 ^ a1);
    uvec4 g5 = (g2 ^ a0) & (~m | g2);
    uvec4 g6 = ((g3 ^ g5) & (g4 ^ g3)) ^ g4;
    return g6 ^ ((g0 ^ a1) | (a1 & g6));
}
