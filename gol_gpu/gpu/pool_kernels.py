"""The two kernels that advance a list of an atlas's tiles."""

from typing import Protocol

import moderngl
import numpy as np

from gol_gpu.gpu.cell_pair import CellPair
from gol_gpu.gpu.circuit import rule_defines
from gol_gpu.gpu.device import Device
from gol_gpu.gpu.shaders import Shader
from gol_gpu.model.packed import Ints, Words
from gol_gpu.model.rule import Rule

# A part of the plane that is unchanged over this many generations has period 1, 2, 3 or 6.
PASS = 6


class PoolKernel(Protocol):
    slices: int  # a job is one of this many horizontal slices of a tile

    def __init__(self, device: Device, rule: Rule) -> None: ...

    def load(self, around: Words, slices: Ints) -> None:
        """Takes the jobs: for each, the atlas places of its tile's 3 x 3 block, and its slice."""

    def run(self, pair: CellPair, jobs: range, generations: int) -> None:
        """Advances some of the jobs from `front` into `back`."""

    def close(self) -> None: ...


class FragmentPoolKernel:
    slices = 8

    def __init__(self, device: Device, rule: Rule) -> None:
        self._device, self._defines = device, rule_defines(rule, for_cpu=device.is_software)
        self._jobs = device.ctx.buffer(reserve=40, dynamic=True)
        self._variants: dict[int, tuple[Shader, moderngl.VertexArray]] = {}

    def load(self, around: Words, slices: Ints) -> None:
        jobs = np.empty((len(around), 10), np.uint32)
        jobs[:, :9], jobs[:, 9] = around, slices
        self._jobs.orphan(jobs.nbytes)
        self._jobs.write(jobs)

    def run(self, pair: CellPair, jobs: range, generations: int) -> None:
        if generations not in self._variants:
            shader = self._device.shader("pool.vert", "pool.frag", GENERATIONS=generations, **self._defines)
            layout = [(self._jobs, "3u 3u 3u u", "tiles_above", "tiles_level", "tiles_below", "slice")]
            # A rule in which all cells die reads nothing, and the compiler drops its inputs.
            points = self._device.ctx.vertex_array(shader.program, layout, skip_errors=True)
            self._variants[generations] = shader, points
        shader, points = self._variants[generations]
        shader.set(board=pair.front.texture, target_size=pair.back.size)
        pair.back.target()
        points.render(moderngl.POINTS, vertices=len(jobs), first=jobs.start)

    def close(self) -> None:
        for _, points in self._variants.values():
            points.release()
        self._jobs.release()


class ComputePoolKernel:
    slices = 1
    _GROUP_TILES = 7  # TILES in pool.comp
    _MOST_JOBS = 65535 * _GROUP_TILES  # in one dispatch, on any device

    def __init__(self, device: Device, rule: Rule) -> None:
        self._ctx = device.ctx
        self._shader = device.shader("pool.comp", **rule_defines(rule))
        self._jobs = device.ctx.buffer(reserve=36)

    def load(self, around: Words, slices: Ints) -> None:
        # NVIDIA's driver may move a buffer that Python writes into host memory, which makes a pass
        # five times slower. A copy of it stays on the card.
        staging = self._ctx.buffer(np.ascontiguousarray(around))
        self._jobs.orphan(staging.size)
        self._ctx.copy_buffer(self._jobs, staging)
        staging.release()

    def run(self, pair: CellPair, jobs: range, generations: int) -> None:
        pair.front.texture.use(0)
        pair.back.texture.bind_to_image(1, read=False, write=True)
        self._jobs.bind_to_storage_buffer(0)
        for first in jobs[:: self._MOST_JOBS]:
            end = min(first + self._MOST_JOBS, jobs.stop)
            self._shader.set(generations=generations, first_job=first, end_job=end)
            self._shader.program.run(-(-(end - first) // self._GROUP_TILES))
        self._ctx.memory_barrier()

    def close(self) -> None:
        self._jobs.release()


POOL_KERNELS: dict[str, type[PoolKernel]] = {"fragment": FragmentPoolKernel, "compute": ComputePoolKernel}
