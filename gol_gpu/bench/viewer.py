"""The real viewer on a huge board: frames while paused, and input and speed while running."""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from gol_gpu.render.camera import SCALES
from gol_gpu.simulation.options import Options
from gol_gpu.simulation.simulation import Simulation
from gol_gpu.support.errors import GolError
from gol_gpu.viewer.events import Button, Move, Wheel
from gol_gpu.viewer.history.edits import Restart
from gol_gpu.viewer.window.window import Window, open_window

if TYPE_CHECKING:
    from gol_gpu.viewer.window.app import App

SIDE = 32768
_RIGHT_BUTTON = 1
_RUN_SECONDS = 6.0
Row = tuple[str, float, str]


def viewer_rows(side: int, options: dict[str, Any], *, is_software: bool) -> list[Row]:
    """From a process of its own, in a window. Empty where there is no screen, real or virtual, for the device."""
    command = [sys.executable, "-m", __name__, json.dumps([side, options])]
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        if not (is_software and shutil.which("xvfb-run")):
            return []
        command = ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24", *command]
    with tempfile.TemporaryDirectory() as home:
        done = subprocess.run(command, env=os.environ | {"GOL_GPU_HOME": home}, capture_output=True, text=True)
    if done.returncode:
        raise GolError(f"The viewer could not be timed: {(done.stderr or done.stdout)[-200:].strip()}")
    return [(name, value, unit) for name, value, unit in json.loads(done.stdout.splitlines()[-1])]


def _frame(window: Window, app: "App", number: int, wheel: int = 0) -> float:
    """The seconds from a drag, or a turn of the wheel, until it shows."""
    started = time.perf_counter()
    window.events.append(Wheel(wheel) if wheel else Move((400 + 37 * (number % 2), 300 + 23 * (number % 2))))
    window.wait(0)
    app.turn()
    return time.perf_counter() - started


def _slowest_zoom(window: Window, app: "App", fitted: Fraction) -> float:
    """Frames a second. The first frame of each kind is left out, since it may compile a shader."""
    slowest = 0.0
    for scale in (scale for scale in SCALES if fitted <= scale <= 16):
        app.editor.view.set_scale(scale)
        seconds = [
            _frame(window, app, number, wheel) for _ in range(2) for number, wheel in enumerate((0, 0, 1, -1, 0, 0))
        ]
        slowest = max(slowest, sum(seconds[6:]) / 6)
    return 1 / slowest


def _running(window: Window, app: "App", scale: Fraction) -> tuple[float, float]:
    """Frames, and generations, a second."""
    simulation = app.editor.simulation
    app.editor.view.set_scale(scale)
    app.editor.playback.run()
    for number in range(8):
        _frame(window, app, number)
    marks, started = [(time.perf_counter(), simulation.generation)], time.perf_counter()
    while marks[-1][0] < started + _RUN_SECONDS or len({generation for _, generation in marks}) < 3:
        _frame(window, app, len(marks))
        marks.append((time.perf_counter(), simulation.generation))
    app.editor.playback.pause()
    # From the end of one pass to the end of another.
    (first, start), *_, (last, end) = (
        now for now, before in zip(marks[1:], marks, strict=False) if now[1] != before[1]
    )
    return (len(marks) - 1) / (marks[-1][0] - started), (end - start) / (last - first)


def _headless(simulation: Simulation) -> float:
    generations, started = 16, time.perf_counter()
    simulation.step(generations)
    simulation.board.wait()
    generations *= math.ceil(2 / (time.perf_counter() - started))
    started = time.perf_counter()
    simulation.step(generations)
    simulation.board.wait()
    return generations / (time.perf_counter() - started)


def _probe(side: int, options: dict[str, Any]) -> list[Row]:
    soup = Restart(Options(width=side, height=side, **options).resolve(), 0.5, 1)
    with open_window() as window, closing(Simulation(soup.setup)) as simulation:
        from gol_gpu.viewer.window.app import App, Launch

        soup.apply(simulation)
        before = _headless(simulation)
        soup.apply(simulation)
        with closing(App(window, simulation, Launch(paused=True, speed=math.inf, origin=soup))) as app:
            fitted = app.editor.view.camera.scale
            window.events.extend([Move((400, 300)), Button(_RIGHT_BUTTON, True)])
            paused = _slowest_zoom(window, app, fitted)
            frames, rates = zip(*(_running(window, app, scale) for scale in (Fraction(2), fitted)), strict=True)
        headless = (before + _headless(simulation)) / 2
    board = f"viewer on a {side}x{side} torus"
    return [
        (f"{board}, paused: panning and zooming, at the slowest zoom", paused, "frames a second"),
        (f"{board}, running: answers to input", min(frames), "a second"),
        (f"{board}, running: speed against headless", min(rates) / headless, "times"),
    ]


if __name__ == "__main__":
    try:
        print(json.dumps(_probe(*json.loads(sys.argv[1]))))
    except GolError as error:
        sys.exit(str(error))
