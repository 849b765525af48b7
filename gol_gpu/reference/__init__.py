"""The numpy engine: one byte a cell and one generation at a time, written to be plainly right."""

from gol_gpu.model.board import Board
from gol_gpu.model.rule import Rule
from gol_gpu.model.topology import Topology
from gol_gpu.reference.bounded import BoundedReference
from gol_gpu.reference.unbounded import UnboundedReference


def make_board(rule: Rule, topology: Topology, memory_limit: int | None = None) -> Board:
    kind = BoundedReference if topology.is_bounded else UnboundedReference
    return kind(rule, topology, memory_limit)
