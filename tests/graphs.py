"""Evaluates a graph as plainly as can be: the witness for every printer."""

import numpy as np

from gol_gpu.circuits.graph import Gate


def evaluate(graph, inputs):
    """Each input is a boolean array. Where the graph reads neighbours, its last two axes are a torus."""
    values = [np.zeros_like(inputs[0]), *inputs]
    for node in graph.nodes:
        if isinstance(node, Gate):
            x, y, z = (values[source].astype(np.uint8) for source in node[1:])
            values.append(node.code >> (x + 2 * y + 4 * z) & 1 == 1)
        else:
            right, down = node.offset
            values.append(np.roll(values[node.source], (-down, -right), axis=(-2, -1)))
    return [values[output // 2] ^ bool(output % 2) for output in graph.outputs]


def planes_of_states(cells, planes):
    return [cells >> plane & 1 == 1 for plane in range(planes)]


def states_of_planes(planes):
    return sum(plane.astype(np.int64) << place for place, plane in enumerate(planes))
