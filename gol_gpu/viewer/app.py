"""The viewer's loop: input, a slice of stepping, and a frame if anything has changed."""

import time
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from gol_gpu.api.options import Setup
from gol_gpu.api.simulation import Simulation
from gol_gpu.gpu.device import Device
from gol_gpu.model.rect import Rect
from gol_gpu.render.camera import Camera
from gol_gpu.render.themes import Theme
from gol_gpu.viewer import panels
from gol_gpu.viewer.actions import press_key
from gol_gpu.viewer.editor import Editor
from gol_gpu.viewer.playback import FRAME_SECONDS
from gol_gpu.viewer.screen import Screen
from gol_gpu.viewer.window import LEFT_BUTTON, Window

_LONGEST_SLEEP = 0.25  # Python sees Ctrl+C only when it wakes
_STEP_BUDGET = 0.010, 0.060  # seconds a frame: at least, and at most
_RECOUNT_SECONDS = 0.1


class Settings(NamedTuple):
    theme: Theme
    paused: bool
    speed: float
    scale: Fraction | None
    generations: int | None
    density: float
    close_up: bool  # the board is far larger than the window, and its cells are the better first sight


def default_side(device: Device, setup: Setup) -> int:
    """The side of a soup that the device can step, count and draw 60 times a second."""
    if setup.engine == "numpy":
        return 512 if setup.topology.is_bounded else 128
    if device.is_software:
        return 4096
    return 8192


def show(window: Window, simulation: Simulation, settings: Settings) -> None:
    """Returns when the window is closed."""
    App(window, simulation, settings).run()


class App:
    def __init__(self, window: Window, simulation: Simulation, settings: Settings) -> None:
        self._window, self._simulation = window, simulation
        self._editor = editor = Editor(simulation, Camera(*self._view_size()), settings.speed, settings.density)
        self._screen = Screen(window.device, editor, settings.theme)
        editor.fit_board()
        area = simulation.topology.rect
        is_a_sliver = min(area.width, area.height) * editor.camera.scale < 1
        close_up = Fraction(2 * max(1, round(window.ui_scale))) if settings.close_up or is_a_sliver else None
        if scale := settings.scale or close_up:
            editor.camera = replace(editor.camera, scale=scale)
        if not settings.paused:
            editor.playback.toggle()
            if settings.generations is not None:
                editor.playback.stop_at = simulation.generation + settings.generations
        elif settings.generations:
            editor.playback.order(settings.generations)
            editor.follows = settings.scale is None and not simulation.topology.is_bounded
        self._counted = simulation.generation, simulation.survey().population, 0.0
        self._counted_revision = simulation.revision
        self._recount_at = self._next_frame = 0.0
        self._drawn: object = None
        self._draw_seconds = 0.0
        window.listen(
            key=lambda key, is_repeat: press_key(editor, key, is_repeat=is_repeat),
            move=editor.move,
            button=self._button,
            scroll=editor.scroll,
        )

    def _view_size(self) -> tuple[int, int]:
        width, height = self._window.size
        return max(width, 1), max(height - round(panels.BAR_HEIGHT * self._window.ui_scale), 1)

    def _button(self, which: int, is_down: bool) -> None:
        editor, names = self._editor, self._screen.stamp_list
        x, y = map(int, editor.pointer)
        if which != LEFT_BUTTON:
            editor.grab(is_down)
        elif not is_down:
            editor.release()
        elif editor.shows_help:
            editor.cancel()
        elif editor.stamp and names and names.covers(Rect(x, y, 1, 1)):
            if name := panels.stamp_at((y - names.y) / names.height):
                editor.choose_stamp(name)
        elif y < editor.camera.height:
            editor.press()

    def run(self) -> None:
        window, editor = self._window, self._editor
        while not (window.is_closing or editor.wants_to_quit):
            window.set_fullscreen(editor.is_fullscreen)
            editor.resize(*self._view_size())
            started = time.perf_counter()
            # Where frames are slow, stepping gets more time, so that drawing does not take most of it.
            editor.tick(started, min(max(2 * self._draw_seconds, _STEP_BUDGET[0]), _STEP_BUDGET[1]))
            self._recount()
            if self._draw_if_changed():
                self._next_frame = started + FRAME_SECONDS
            window.wait(self._idle_seconds())

    def _idle_seconds(self) -> float:
        now, playback = time.perf_counter(), self._editor.playback
        idle = playback.idle_seconds
        if 0 < idle < FRAME_SECONDS:
            idle = self._next_frame - now  # the generations of one frame go together
        if self._counted_revision != self._simulation.revision:
            idle = min(idle, self._recount_at - now)
        return min(idle, _LONGEST_SLEEP)

    def _recount(self) -> None:
        """Updates the figures, at most ten times a second and in at most a tenth of the time."""
        simulation, playback = self._simulation, self._editor.playback
        if simulation.revision != self._counted_revision and time.perf_counter() >= self._recount_at:
            simulation.board.wait()
            started = time.perf_counter()
            population, bounds = simulation.survey()
            self._editor.follow(bounds)
            self._counted = simulation.generation, population, playback.rate
            self._counted_revision = simulation.revision
            pause = _RECOUNT_SECONDS if playback.is_busy and not self._editor.follows else 0
            self._recount_at = started + max(pause, min(10 * (time.perf_counter() - started), 2.0))

    def _status(self) -> panels.Status:
        editor, simulation, device = self._editor, self._simulation, self._window.device
        generation, population, rate = self._counted
        where = "software rendering" if device.is_software else device.renderer
        return panels.Status(
            running=editor.playback.running,
            generation=generation,
            population=population,
            rate=rate if editor.playback.running else 0,
            speed=editor.playback.speed,
            scale=editor.camera.scale,
            follows=editor.follows,
            board=f"{simulation.rule}, {simulation.topology}",
            device=where if simulation.setup.engine == "gpu" else "numpy engine",
        )

    def _draw_if_changed(self) -> bool:
        window, editor, simulation = self._window, self._editor, self._simulation
        status, size = self._status(), window.size
        stamp = editor.stamp and (editor.stamp, editor.cell)
        scene = status, size, window.ui_scale, editor.camera, simulation.revision, stamp
        overlays = editor.notice, editor.shows_help, editor.shows_grid
        if ((scene, overlays) == self._drawn and not window.is_damaged) or not all(size):
            return False
        self._drawn = scene, overlays
        simulation.board.wait()
        started = time.perf_counter()
        self._screen.draw(size, window.ui_scale, status)
        window.device.ctx.finish()
        self._draw_seconds = time.perf_counter() - started
        window.present()
        name = f"{simulation.notes.name} - " if simulation.notes.name else ""
        state = "running" if status.running else "paused"
        window.set_title(f"gol-gpu - {name}generation {status.generation}, population {status.population}, {state}")
        return True
