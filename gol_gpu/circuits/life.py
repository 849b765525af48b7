"""The smallest circuits that we know for B3/S23. The first four gates of each are shared by a pair of rows."""

from gol_gpu.circuits.builder import Builder
from gol_gpu.circuits.graph import Signal


def in_gates_of_three(builder: Builder) -> Signal:
    """Eight gates, found by a SAT search. shaders/circuits/life.glsl spells the same ones for NVIDIA's compiler."""
    m, a0, a1, b0, b1, c0, c1 = builder.inputs.values()
    g0 = builder.gate(lambda b1, c1, b0: ((b1 ^ c1) & (c1 ^ b0)) ^ c1, b1, c1, b0)
    g1 = builder.gate(lambda c1, c0, b0: c1 ^ (c0 | b0), c1, c0, b0)
    g2 = builder.gate(lambda g1, g0, b1: g0 ^ g1 ^ b1, g1, g0, b1)
    g3 = builder.gate(lambda g2, b0, c0: (g2 ^ (b0 | c0)) | (b0 & c0), g2, b0, c0)
    g4 = builder.gate(lambda m, g0, a1: ~m & (g0 ^ a1), m, g0, a1)
    g5 = builder.gate(lambda m, g2, a0: (g2 ^ a0) & (~m | g2), m, g2, a0)
    g6 = builder.gate(lambda g5, g3, g4: ((g3 ^ g5) & (g4 ^ g3)) ^ g4, g5, g3, g4)
    return builder.gate(lambda g6, g0, a1: g6 ^ ((g0 ^ a1) | (a1 & g6)), g6, g0, a1)


def in_gates_of_two(builder: Builder) -> Signal:
    """Fourteen gates, found by a random search."""
    m, a0, a1, b0, b1, c0, c1 = builder.inputs.values()
    ones = builder.differ(b0, c0)
    twos = builder.differ(b1, c1)
    fours = builder.both(b1, c1)
    mixed = builder.differ(c0, twos)
    first = builder.differ(a0, b0)
    uneven = builder.either(ones, first)
    is_odd_or_alive = builder.either(m, builder.differ(first, c0))
    lacks_a_pair = builder.differ(builder.differ(twos, a1), uneven)
    is_not_crowded = builder.differ(fours, builder.either(mixed, uneven))
    return builder.both(builder.unless(is_odd_or_alive, lacks_a_pair), is_not_crowded)
