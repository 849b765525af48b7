"""The real window, under Xvfb, driven with xdotool. The title tells generation and population."""

import os
import re
import signal
import subprocess
import time

import numpy as np
import psutil
import pytest
from helpers import COMMAND, require_program
from PIL import ImageGrab

from gol_gpu.render.themes import THEMES

DARK = THEMES["dark"]


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "the window never got there"
        time.sleep(0.05)
    return result


class Desktop:
    def __init__(self, display):
        self.env = os.environ | {"DISPLAY": display}
        self.process = None

    def run(self, *command):
        return subprocess.run(list(map(str, command)), env=self.env, capture_output=True, text=True).stdout.strip()

    def open(self, *arguments):
        self.process = subprocess.Popen([*COMMAND, *arguments], env=self.env, stderr=subprocess.PIPE, text=True)
        self.window = eventually(lambda: self.run("xdotool", "search", "--name", "gol-gpu - "))
        self.do(f"windowmove {self.window} 0 0")

    def do(self, commands):
        self.run("xdotool", *commands.split())

    @property
    def state(self):
        title = self.run("xdotool", "getwindowname", self.window)
        generation, population, mode = re.search(r"generation (\d+), population (\d+), (\w+)", title).groups()
        return int(generation), int(population), mode

    def pixels(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.env["DISPLAY"]).convert("RGB"))

    def live_box(self, colour=DARK.alive, size=(1280, 690)):
        """Left, top, right and bottom of the pixels of this colour."""
        y, x = np.nonzero((self.pixels()[: size[1], : size[0]] == colour).all(axis=2))
        return len(x) and (x.min(), y.min(), x.max() + 1, y.max() + 1)


@pytest.fixture
def desktop():
    for program in ("Xvfb", "xdotool", "xprop"):
        require_program(program)
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "2600x1500x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        desktop = Desktop(":" + server.stdout.readline().strip())
        try:
            yield desktop
            if desktop.process.poll() is None:
                desktop.do("key ctrl+q")
                assert desktop.process.wait(30) == 0
            assert "Traceback" not in desktop.process.stderr.read()
        finally:
            if desktop.process:
                desktop.process.kill()
                desktop.process.wait()
                desktop.process.stderr.close()
            server.terminate()


def test_plain_gol_gpu_runs_a_soup_and_sleeps_when_paused(desktop):
    desktop.open()
    eventually(lambda: desktop.state[0] > 20)
    assert desktop.state[1] > 100_000
    assert desktop.live_box()
    desktop.do("mousemove 600 300 key Return")
    eventually(lambda: desktop.state[2] == "paused")
    time.sleep(1)
    process, generation = psutil.Process(desktop.process.pid), desktop.state[0]
    before = sum(process.cpu_times()[:2])
    time.sleep(2)
    assert sum(process.cpu_times()[:2]) - before < 0.1
    desktop.do("key Escape space")
    eventually(lambda: desktop.state[0] == generation + 1)
    desktop.do("key ctrl+n")
    eventually(lambda: desktop.state == (0, 0, "paused"))
    desktop.do("key ctrl+5")
    eventually(lambda: desktop.state[1] > 100_000)
    desktop.process.send_signal(signal.SIGINT)
    assert desktop.process.wait(30) == 130


@pytest.mark.parametrize("engine_name", ["gpu", "numpy"])
def test_drawing_panning_zooming_and_stamping(desktop, engine_name):
    desktop.open("--size", "200x100", "--soup", "0", "--paused", "--scale", "4", "--engine", engine_name)
    desktop.do("mousemove 641 346 click 1")
    eventually(lambda: desktop.live_box() == (640, 345, 644, 349))
    desktop.do("click 1")
    eventually(lambda: not desktop.live_box())
    desktop.do("mousedown 1 mousemove 721 346 mouseup 1")
    eventually(lambda: desktop.state[1] == 21 and desktop.live_box() == (640, 345, 724, 349))
    for button, box in ((3, (610, 365, 694, 369)), (2, (580, 385, 664, 389))):
        desktop.do(f"mousemove 500 200 mousedown {button} mousemove 470 220 mouseup {button}")
        eventually(lambda box=box: desktop.live_box() == box)
    desktop.do("mousemove 580 385 click 5 click 5")
    eventually(lambda: desktop.live_box() == (580, 385, 622, 387))

    desktop.do("key Delete m bracketright bracketright p mousemove 641 346")
    eventually(lambda: desktop.state[1] == 0 and desktop.pixels()[342, 641, 0] > 150)  # the preview's top cell
    desktop.do("key y click 1 key Escape")
    eventually(lambda: desktop.state[1] == 5 and desktop.live_box() == (636, 341, 648, 353))
    desktop.do("key space space space space")
    eventually(lambda: desktop.state[0] == 4 and desktop.live_box() == (640, 337, 652, 349))
    desktop.do("key p")
    eventually(lambda: tuple(desktop.pixels()[15, 15]) == DARK.panel)
    desktop.do("mousemove 60 36 click 1 mousemove 640 200 click 1")  # the list's first row is the gun
    eventually(lambda: desktop.state[1] == 5 + 36)


def test_resize_full_screen_and_help(desktop):
    desktop.open("block", "--paused", "--scale", "4", "--theme", "cyan")
    cyan = THEMES["cyan"].alive
    desktop.do(f"mousemove 10 10 windowsize {desktop.window} 800 630")
    eventually(lambda: desktop.live_box(cyan) == (396, 296, 404, 304))
    desktop.do("key F11")
    eventually(lambda: desktop.live_box(cyan, (2600, 1470)) == (1296, 731, 1304, 739))
    desktop.do("key F11")
    eventually(lambda: desktop.live_box(cyan) == (396, 296, 404, 304))
    desktop.do("key h")
    eventually(lambda: not desktop.live_box(cyan))


def test_double_density(desktop):
    desktop.run("xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 192")
    desktop.open("--size", "100", "--soup", "0", "--paused", "--scale", "4")
    desktop.do("mousemove 1281 691 click 1")
    eventually(lambda: desktop.live_box(size=(2560, 1380)) == (1280, 690, 1284, 694))
    assert tuple(desktop.pixels()[1385, 2555]) == DARK.panel


def test_a_gun_on_the_infinite_plane_runs_to_its_end_and_is_followed(desktop):
    desktop.open("gosper-glider-gun", "-g", "3000", "--speed", "inf")
    desktop.do("mousemove 10 10 key t")
    eventually(lambda: desktop.state == (3000, 36 + 500, "paused"))

    def whole_stream_in_view():
        y, _ = np.nonzero(desktop.pixels()[:690, :1280, 0] > 50)
        return len(y) and 0 < y.min() < y.max() - 250 < 439

    eventually(whole_stream_in_view)
