"""The two kernels that advance a band of a texture."""

from typing import Protocol

from gol_gpu.gpu.cell_pair import CellPair
from gol_gpu.gpu.circuit import rule_defines
from gol_gpu.gpu.device import Device
from gol_gpu.gpu.shaders import Shader
from gol_gpu.model.rect import Rect
from gol_gpu.model.rule import Rule

Edges = tuple[int, int, int, int]


class DenseKernel(Protocol):
    generations_per_pass: int
    band_rows: int  # a band starts at a multiple of this many texel rows

    def __init__(self, device: Device, rule: Rule, dead_edges: bool) -> None: ...

    def run(self, pair: CellPair, band: Rect, generations: int, board_area: Edges) -> None:
        """Advances a band of whole texel rows from `front` into `back`. The texture wraps around."""


class FragmentKernel:
    generations_per_pass = 4
    band_rows = 64  # llvmpipe hands out 64 x 64 pixels at a time

    def __init__(self, device: Device, rule: Rule, dead_edges: bool) -> None:
        self._device = device
        self._defines: dict[str, str | int] = {
            **rule_defines(rule, for_cpu=device.is_software),
            "DEAD_EDGES": dead_edges,
        }
        self._shaders: dict[int, Shader] = {}

    def run(self, pair: CellPair, band: Rect, generations: int, board_area: Edges) -> None:
        shader = self._shaders.get(generations)
        if shader is None:
            shader = self._device.shader("cover.vert", "dense.frag", GENERATIONS=generations, **self._defines)
            self._shaders[generations] = shader
        shader.set(board=pair.front.texture, board_area=board_area)
        pair.back.target(band)
        shader.cover()


class ComputeKernel:
    generations_per_pass = 16
    band_rows = 120  # THREADS - 2 * MARGIN in dense.comp
    _GROUP_COLUMNS = 6  # WIDE

    def __init__(self, device: Device, rule: Rule, dead_edges: bool) -> None:
        self._barrier = device.ctx.memory_barrier
        self._shader = device.shader("dense.comp", **rule_defines(rule), DEAD_EDGES=dead_edges)

    def run(self, pair: CellPair, band: Rect, generations: int, board_area: Edges) -> None:
        pair.front.texture.use(0)
        pair.back.texture.bind_to_image(1, read=False, write=True)
        self._shader.set(generations=generations, first_row=band.y, board_area=board_area)
        self._shader.program.run(-(-band.width // self._GROUP_COLUMNS), -(-band.height // self.band_rows))
        self._barrier()


DENSE_KERNELS: dict[str, type[DenseKernel]] = {"fragment": FragmentKernel, "compute": ComputeKernel}
