"""The soups of a search, side by side in one texture that an ordinary kernel steps. See shaders/search/."""

from contextlib import ExitStack, closing

import numpy as np

from gol_gpu.engines.engine import Gaps, SlotSurveys, SoupField
from gol_gpu.engines.gpu.bounded.kernels import DENSE_KERNELS
from gol_gpu.engines.gpu.cells.cell_pair import CellPair
from gol_gpu.engines.gpu.cells.chores import Chore
from gol_gpu.engines.gpu.cells.layout import TEXEL_BYTES, TEXEL_HEIGHT, TEXEL_WIDTH, rows_from_texels
from gol_gpu.engines.gpu.cells.planes import Planes
from gol_gpu.engines.gpu.cells.surface import Surface
from gol_gpu.engines.gpu.checks.choice import CheckedChoice
from gol_gpu.engines.gpu.gl.device import Device
from gol_gpu.model.catagolue import SIDE
from gol_gpu.model.layers import PLAIN
from gol_gpu.model.packed import Flags, Ints, Words
from gol_gpu.model.rect import Rect
from gol_gpu.model.setup import Setup
from gol_gpu.model.shelves import Shelves
from gol_gpu.model.topology import Topology

_TEXEL_CELLS = TEXEL_WIDTH * TEXEL_HEIGHT
_LEAST_CELLS, _CELLS_PER_SOUP = 1 << 24, 1 << 15
_TALLEST = 16_376  # texels: rows of cells must fit in 16 bits
_SOUP_TEXELS = SIDE // TEXEL_HEIGHT
_NURSERY_TEXELS = 8 * _SOUP_TEXELS  # the rows below the slots, where new soups arrive
_TABLE_WIDTH, _JOBS_ACROSS = 1024, 64
_BIAS = 1 << 15
_LONGEST_PASS = 12


class GpuSoupField(SoupField):
    def __init__(self, device: Device, setup: Setup, count: int) -> None:
        self._device = device
        fitting = min(device.usable_bytes(), setup.memory_limit or 1 << 62)  # four textures of twice the cells
        cells = max(min(device.profile.search_cells, count * _CELLS_PER_SOUP, fitting), _LEAST_CELLS)
        width = 1 << (2 * cells // _TEXEL_CELLS // 8).bit_length() // 2
        height = min(2 * cells // _TEXEL_CELLS // width, _TALLEST, device.max_texture_side) - _NURSERY_TEXELS
        self.size, self.comfortable_cells = (width, height), width * height * _TEXEL_CELLS // 2
        size = width, height + _NURSERY_TEXELS
        device.require_memory(4 * size[0] * size[1] * TEXEL_BYTES, "A search")

        torus = Topology.of("torus", width * TEXEL_WIDTH, height * TEXEL_HEIGHT)
        self._choice = CheckedChoice(device, setup.rule, setup.kernel, PLAIN, torus)
        self._choice.vet()
        self.kernel_name = self._choice.name
        self._kernel = DENSE_KERNELS[self.kernel_name](device, setup.rule, False)
        with ExitStack() as held:
            self._pair = held.enter_context(closing(CellPair(device, size, 1)))
            self._earlier = held.enter_context(closing(Planes(device, size, 1)))
            held.pop_all()
        self._chores = {name: Chore(device, f"search/{name}.glsl") for name in ("gather", "survey", "gap")}

    @property
    def _cells(self) -> Surface:
        return self._pair.front.surfaces[0]

    def add(self, rows: Words) -> Ints:
        width, top = self.size
        rows = rows[: width * _NURSERY_TEXELS // _SOUP_TEXELS]
        texels = np.pad(rows, [(0, -len(rows) % width), (0, 0)]).reshape(-1, width, _SOUP_TEXELS, TEXEL_HEIGHT)
        self._cells.texture.write(texels.swapaxes(1, 2).copy(), viewport=(0, top, width, len(texels) * _SOUP_TEXELS))
        y, x = np.divmod(np.arange(len(rows)), width)
        corners = np.column_stack([x * SIDE, top * TEXEL_HEIGHT + y * SIDE])
        return np.hstack([corners, corners + SIDE])

    def _gather(self, boxes: Ints, shelves: Shelves, slots: Ints, x: Ints, target: Surface) -> None:
        (width, height), count = shelves.size, len(shelves.tops)
        to_source = _BIAS - shelves.moves
        entries = np.column_stack([_paired(*to_source.T), _paired(boxes[:, 1], boxes[:, 3]), boxes[:, 0], boxes[:, 2]])
        columns = np.zeros((count + 1, width, 4), np.uint32)  # the first and last rows are the border's
        whole = "V16"  # an entry is copied faster as one value
        columns.view(whole).reshape(-1)[(shelves.shelves[slots] + 1) * width + x] = entries.astype(np.uint32).view(
            whole
        )[slots, 0]
        rows = np.arange(count + 1, dtype=np.uint32).repeat(
            np.diff([0, *shelves.tops, height + -height % _TABLE_WIDTH])
        )
        with (
            closing(Surface(self._device, (width, count + 1), data=columns)) as by_column,
            closing(Surface(self._device, (_TABLE_WIDTH, len(rows) // _TABLE_WIDTH), 1, data=rows)) as by_row,
        ):
            textures = {"cells": self._cells.texture, "columns": by_column.texture, "shelves": by_row.texture}
            self._chores["gather"].cover(target, Rect(0, 0, width, height), **textures)

    def advance(self, boxes: Ints, shelves: Shelves, generations: int) -> SlotSurveys:
        pair, band, (slots, x, starts) = self._pair, Rect(0, 0, *shelves.size), shelves.columns()
        self._gather(boxes, shelves, slots, x, self._earlier.surfaces[0])
        spare, pair.front = pair.front, self._earlier  # the first pass reads the gathered cells, which then stay
        while generations:
            length = min(generations, self._kernel.generations_per_pass, _LONGEST_PASS)
            self._kernel.run(pair, band, length, band.edges)
            pair.swap()
            pair.back = spare if pair.back is self._earlier else pair.back
            generations -= length

        jobs = np.column_stack([_paired(x, shelves.corners[slots, 1]), shelves.sizes[slots, 1]])
        found = self._run("survey", jobs)
        live, rows, counts, hashes = np.ascontiguousarray(found.T)
        lefts = np.where(live, x * TEXEL_WIDTH + np.bitwise_count((live - 1) & ~live), 1 << 30)
        rights = np.where(live, x * TEXEL_WIDTH + np.frexp(live)[1], 0)
        totals = np.empty((7, len(starts)), np.int64)
        for total, values, combine in zip(
            totals,
            (lefts, rows & 0xFFFF, rights, rows >> 16, counts >> 1, counts & 1, hashes),
            (np.minimum, np.minimum, np.maximum, np.maximum, np.add, np.maximum, np.add),
            strict=True,
        ):
            total[shelves.order] = combine.reduceat(values, starts)
        return SlotSurveys(totals[:4].T, totals[4], totals[5] > 0, totals[6])

    def gaps(self, boxes: Ints, sides: Ints, widths: Ints, is_lenient: Flags) -> Gaps:
        jobs = np.column_stack([_paired(*boxes[:, :2].T), _paired(*boxes[:, 2:].T), sides + 4 * is_lenient, widths])
        return Gaps(*self._run("gap", jobs)[:, :2].T.astype(np.int64))

    def _run(self, chore: str, jobs: Ints) -> Words:
        """Gives four numbers for each job."""
        size = _JOBS_ACROSS, -(-len(jobs) // _JOBS_ACROSS)
        table = np.zeros((size[0] * size[1], jobs.shape[1]), np.uint32)
        table[: len(jobs)] = jobs
        with (
            closing(Surface(self._device, size, jobs.shape[1], data=table)) as listed,
            closing(Surface(self._device, size, cleared=False)) as answers,
        ):
            self._chores[chore].cover(
                answers, cells=self._cells.texture, earlier=self._earlier.attachments[0], jobs=listed.texture
            )
            return answers.read().reshape(-1, 4)[: len(jobs)]

    def read(self, boxes: Ints, shelves: Shelves) -> Words:
        with closing(Surface(self._device, shelves.size, cleared=False)) as staged:
            self._gather(boxes, shelves, *shelves.columns()[:2], staged)
            return rows_from_texels(staged.read())

    def close(self) -> None:
        self._pair.close()
        self._earlier.close()
        self._device.let_go(3 * self._earlier.bytes)


def _paired(low: Ints, high: Ints) -> Ints:
    return low | high << 16
