"""What the routines that count cells share."""

from gol_gpu.engines.cpu.jit.memory import Array, Variable
from gol_gpu.engines.cpu.jit.values import Value, as_kind, choose, constant, least, most

FAR = 1 << 62


class Box:
    """The edges around the cells that it is told of. With none, its left is FAR."""

    def __init__(self) -> None:
        self.left, self.top = Variable(FAR), Variable(FAR)
        self.right, self.bottom = Variable(-FAR), Variable(-FAR)

    def add_columns(self, x: Value, bits: Value) -> None:
        """Takes a word that is not 0, whose lowest bit is at x."""
        self.left.value = least(self.left.value, x + bits.lowest_bit())
        self.right.value = most(self.right.value, x + bits.bit_length())

    def add_row(self, y: Value, bits: Value) -> None:
        """Takes the row if it has any bits."""
        has_cells = bits.nonzero()
        self.top.value = least(self.top.value, choose(has_cells, y, FAR))
        self.bottom.value = most(self.bottom.value, choose(has_cells, y + 1, -FAR))

    def store(self, address: Value) -> None:
        for place, edge in enumerate((self.left, self.top, self.right, self.bottom)):
            Array(address)[place] = edge.value


def at_least(planes: list[Value], number: Value) -> Value:
    """The cells whose planes, the lowest first, hold this number or a greater one."""
    result = constant(-1, planes[0].kind)
    for place, plane in enumerate(planes):
        is_spare = as_kind((number >> place & 1) - 1, plane.kind)  # the number lacks this bit
        result = plane & result | is_spare & (plane | result)
    return result
