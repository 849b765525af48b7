"""Puts the editor on the screen: the board, the stamp's preview and the panels."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import moderngl
from PIL import Image

from gol_gpu import gpu
from gol_gpu.api.options import fits
from gol_gpu.gpu.device import Device
from gol_gpu.gpu.drawable import GpuBoard
from gol_gpu.model.board import Ink
from gol_gpu.model.cellset import CellSet
from gol_gpu.model.rect import Rect
from gol_gpu.model.topology import Topology
from gol_gpu.render.renderer import Preview, Renderer
from gol_gpu.render.themes import Theme
from gol_gpu.viewer import panels
from gol_gpu.viewer.editor import Editor

_MARGIN = 12


class _Mirror:
    """A GPU board that only shows cells from elsewhere."""

    def __init__(self, device: Device, editor: Editor) -> None:
        self._board = gpu.make_board(device, editor.simulation.rule, Topology(), "fragment")
        self._key: object = None

    def showing(self, key: object, cells: Callable[[], CellSet]) -> GpuBoard:
        if key != self._key:
            self._key = key
            self._board.clear()
            self._board.paint(cells(), Ink.LIVE)
        return self._board


class Screen:
    def __init__(self, device: Device, editor: Editor, theme: Theme) -> None:
        self._device, self._editor, self._theme = device, editor, theme
        self._renderer = Renderer(device, theme)
        self._preview, self._numpy_cells = _Mirror(device, editor), _Mirror(device, editor)
        self._pictures: dict[object, tuple[object, moderngl.Texture]] = {}
        self.stamp_list: Rect | None = None  # where it is on the screen

    def draw(self, size: tuple[int, int], ui_scale: float, status: panels.Status) -> None:
        editor, (width, height) = self._editor, size
        simulation, camera = editor.simulation, editor.camera
        if simulation.setup.engine == "gpu":
            board = cast(GpuBoard, simulation.board)
        else:
            board = self._numpy_cells.showing(simulation.revision, lambda: simulation.snapshot().cells)
        self._renderer.draw(
            self._device.ctx.screen,
            board,
            simulation.topology,
            camera,
            bottom=height - camera.height,
            grid=editor.shows_grid,
            preview=self._stamp_preview(),
            line_width=max(1, round(ui_scale)),
        )

        margin = round(_MARGIN * ui_scale)
        picture = partial(self._picture, ui_scale, (width - 2 * margin, camera.height - 2 * margin))
        self.stamp_list = None
        if editor.stamp:
            names = picture(panels.stamp_list, editor.stamp.name)
            self.stamp_list = Rect(margin, margin, *names.size)
            self._lay(names, margin, margin, height)
        if editor.notice:
            notice = picture(panels.notice, editor.notice)
            self._lay(notice, (width - notice.width) // 2, camera.height - notice.height - margin, height)
        if editor.shows_help:
            page = picture(panels.help_page)
            self._lay(page, (width - page.width) // 2, (camera.height - page.height) // 2, height)
        self._lay(self._picture(ui_scale, size, panels.status_bar, status, width), 0, camera.height, height)

    def _stamp_preview(self) -> Preview | None:
        editor, stamp = self._editor, self._editor.stamp
        if stamp is None or not editor.is_over_board:
            return None
        cell, topology = editor.cell, editor.simulation.topology
        footprint = stamp.footprint(cell)
        # Of a stamp too large to be placed, only the footprint shows.
        cells = (lambda: stamp.cells(cell).folded(topology)) if fits(footprint, topology) else CellSet.empty
        return Preview(self._preview.showing((stamp, cell), cells), footprint)

    def _picture(
        self, ui_scale: float, room: tuple[int, int], panel: Callable[..., Image.Image], *content: Any
    ) -> moderngl.Texture:
        """A panel's texture, shrunk if it has too little room, and drawn again only when it has changed."""
        shown, texture = self._pictures.get(panel, (None, None))
        if texture is None or shown != (content, ui_scale, room):
            if texture:
                texture.release()
            image = panel(*content, self._theme, ui_scale).convert("RGBA")
            image.thumbnail((max(room[0], 1), max(room[1], 1)), Image.Resampling.LANCZOS)
            texture = self._device.ctx.texture(image.size, 4, image.tobytes())
            self._pictures[panel] = (content, ui_scale, room), texture
        return texture

    def _lay(self, texture: moderngl.Texture, x: int, y: int, screen_height: int) -> None:
        shader = self._device.shader("cover.vert", "panel.frag")
        shader.set(picture=texture, corner=(x, screen_height - y))
        self._device.ctx.screen.viewport = x, screen_height - y - texture.height, texture.width, texture.height
        shader.cover()
