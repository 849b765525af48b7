// step.glsl for an automaton that is small enough to be a circuit over the bits of its states.

// gol_gpu/circuits/multiplexers.py makes the gates.
States circuit() {
#insert GATES
}

void step_texel(out States now, out States next) {
#define LOAD_NOW(nth, plane) now.bits[nth] = bits_near(plane, ivec2(0));
    EACH_PLANE(LOAD_NOW)
    next = masked(circuit(), cells_near(ivec2(0)));
}
