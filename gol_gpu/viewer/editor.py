"""The viewer's state and what input does to it. Needs no window, so tests drive it directly."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction

from gol_gpu import library
from gol_gpu.api.arguments import seed_of
from gol_gpu.api.options import require_fit
from gol_gpu.api.pattern import Pattern
from gol_gpu.api.simulation import Simulation
from gol_gpu.model.board import Ink
from gol_gpu.model.errors import GolError, InputError
from gol_gpu.model.rect import Rect
from gol_gpu.render.camera import SCALES, Camera, Pixel
from gol_gpu.viewer.playback import Playback
from gol_gpu.viewer.tools import Cell, Stamp, Stroke

# Further out, a short drag would be a line of millions of cells.
_DRAWS_FROM = Fraction(1, 512)
_EMPTY_VIEW = Rect(-40, -24, 80, 48)


class Editor:
    def __init__(self, simulation: Simulation, camera: Camera, speed: float = 60, density: float = 0.5) -> None:
        self.simulation, self.camera = simulation, camera
        self.playback = Playback(simulation, speed)
        self.pointer: Pixel = camera.width // 2, camera.height // 2
        self.stamp: Stamp | None = None
        self.message = ""
        self.shows_grid, self.shows_help, self.follows = True, False, False
        self.is_fullscreen, self.wants_to_quit = False, False
        self._density, self._last_stamp = density, "glider"
        self._stroke: Stroke | None = None
        self._is_panning = False
        self._wheel = 0.0
        self._bounds: Rect | None = None

    @property
    def notice(self) -> str:
        is_lost = self._bounds and not self.camera.visible.overlap(self._bounds)
        return self.message or ("The cells are out of view: F fits them, and T follows them." if is_lost else "")

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """What cannot be done becomes a message, and the window stays."""
        try:
            yield
        except GolError as error:
            self.message = str(error)

    def tick(self, now: float, budget: float) -> None:
        """One frame's work."""
        with self.reporting():
            self._draw_stroke()
            try:
                self.playback.tick(now, budget)
            except GolError:
                self.playback.pause()
                raise

    # The pointer

    @property
    def cell(self) -> Cell:
        return self.camera.cell_at(self.pointer)

    @property
    def is_over_board(self) -> bool:
        return self.simulation.topology.rect.covers(Rect(*self.cell, 1, 1))

    def move(self, pointer: Pixel) -> None:
        if self._is_panning:
            self.pan(pointer[0] - self.pointer[0], pointer[1] - self.pointer[1])
        self.pointer = pointer
        if self._stroke and not self._is_panning and self.cell != self._stroke.last:
            self._stroke.extend(self.cell)

    def press(self) -> None:
        """The left button: stamps, or toggles a cell and goes on drawing with its new state."""
        self.message = ""
        with self.reporting():
            if self.stamp:
                if self.is_over_board:
                    require_fit(self.stamp.footprint(self.cell), self.simulation.topology)
                    self.simulation.paint(self.stamp.cells(self.cell))
                return
            if self.camera.scale < _DRAWS_FROM:
                raise InputError("Zoom in to draw.")
            alive = self.is_over_board and self.simulation.board.read(Rect(*self.cell, 1, 1)).population
            self._stroke = Stroke(Ink.DEAD if alive else Ink.LIVE, self.cell, wraps=self.is_over_board)
            self._stroke.extend(self.cell)

    def release(self) -> None:
        with self.reporting():
            self._draw_stroke()
        self._stroke = None

    def _draw_stroke(self) -> None:
        if self._stroke and self._stroke.pending:
            cells = self._stroke.take()
            cells = cells if self._stroke.wraps else cells.within(self.simulation.topology.rect)
            self.simulation.paint(cells, self._stroke.ink)

    def grab(self, is_held: bool) -> None:
        """The right or middle button."""
        self._is_panning = is_held

    def scroll(self, notches: float) -> None:
        """Touchpads send fractions of a notch."""
        self._wheel += notches
        if steps := int(self._wheel):
            self._wheel -= steps
            self.zoom(steps, self.pointer)

    # The camera

    def resize(self, width: int, height: int) -> None:
        self.camera = replace(self.camera, width=width, height=height)

    def _look(self, camera: Camera) -> None:
        """A move by hand. It ends a stroke, which would otherwise jump across the board."""
        self.release()
        self.follows = False
        # Some of the board stays in view.
        left, top, right, bottom = self.simulation.topology.rect.edges
        dx, dy = (Fraction(side * 9, 20) / camera.scale for side in (camera.width, camera.height))
        x, y = min(max(camera.x, left - dx), right + dx), min(max(camera.y, top - dy), bottom + dy)
        self.camera = camera.centred_on(x, y)

    def pan(self, dx: float, dy: float) -> None:
        self._look(self.camera.dragged(dx, dy))

    def zoom(self, steps: int, pixel: Pixel | None = None) -> None:
        topology = self.simulation.topology
        least = min(self.camera.scale_to_fit(topology.rect) / 3, Fraction(1)) if topology.is_bounded else SCALES[0]
        self._look(self.camera.zoomed(steps, pixel, least))

    def fit_board(self) -> None:
        """All of a bounded board; on the infinite plane, the pattern."""
        area = self.simulation.whole_area()
        self._look(self.camera.fitted(area if area.area else _EMPTY_VIEW))

    def fit(self) -> None:
        """The live cells; pressed again, the whole board."""
        bounds = self.simulation.survey().bounds
        if bounds is None or self.camera == self.camera.fitted(bounds):
            self.fit_board()
        else:
            self._look(self.camera.fitted(bounds))

    def middle(self) -> None:
        self._look(self.camera.centred_on(*map(Fraction, self.simulation.topology.centre)))

    def toggle_following(self) -> None:
        if not self.follows and (bounds := self.simulation.survey().bounds):
            self._look(self.camera.fitted(bounds))
            self.follows = True
        else:
            self.follows = not self.follows

    def follow(self, bounds: Rect | None) -> None:
        """Hears where the cells are. Auto-fit moves only when they leave the view or shrink well within it."""
        self._bounds = bounds
        if not self.follows or bounds is None or self._stroke:
            return
        roomy = self.camera.fitted(bounds.grown(bounds.width // 8 + 2, bounds.height // 8 + 2))
        if not self.camera.visible.covers(bounds) or roomy.scale > 2 * self.camera.scale:
            self.camera = roomy

    # The board

    def clear(self) -> None:
        self.playback.pause()
        self.simulation.clear()

    def randomize(self) -> None:
        seed = seed_of(None)
        self.playback.stop_at = None
        self.simulation.randomize(self._density, seed)
        self.message = f"A new soup, of density {self._density:g} and seed {seed}"

    def choose_stamp(self, name: str) -> None:
        self.release()
        self.stamp, self._last_stamp = Stamp.named(name), name

    def next_stamp(self, direction: int) -> None:
        """The first press takes up the last stamp used."""
        names = list(library.entries())
        self.choose_stamp(names[(names.index(self._last_stamp) + (direction if self.stamp else 0)) % len(names)])

    def transform_stamp(self, transform: Callable[[Pattern], Pattern]) -> None:
        if self.stamp:
            self.stamp = replace(self.stamp, pattern=transform(self.stamp.pattern))

    def cancel(self) -> None:
        if not self.shows_help:
            self.stamp = None
        self.shows_help = False
