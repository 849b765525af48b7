"""Long runs that a signal, a kill or the GPU cuts short."""

import gc
import os
import pty
import signal
import subprocess
import time

import numpy as np
import pytest
from helpers import COMMAND, gol, gol_here

from gol_gpu import DeviceError, Life, Pattern
from gol_gpu.engines.gpu.cells.surface import Surface
from gol_gpu.simulation import simulation
from gol_gpu.simulation.statistics import rows_in

SOUP = "--size", "64", "--soup", "0.4", "--seed", "1"
RESTLESS_SOUP = *SOUP, "--rule", "B34/S34"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lose_the_textures(noise):
    """As a driver may in a suspend."""
    for surface in [each for each in gc.get_objects() if type(each) is Surface]:
        if surface.texture.dtype == "u4" and type(surface.texture.mglo).__name__ != "InvalidObject":
            surface.clear(noise)


@pytest.fixture
def suspend_at(card, monkeypatch):
    def arrange(generation, noise):
        advance = simulation.Simulation.advance

        def advancing(self, *arguments):
            if self.generation == generation:
                lose_the_textures(noise)
            return advance(self, *arguments)

        monkeypatch.setattr(simulation.Simulation, "advance", advancing)

    return arrange


@pytest.mark.parametrize("noise", [0, 0x5A5A5A5A])
def test_lost_cells_never_replace_a_checkpoint(suspend_at, capsys, tmp_path, noise):
    suspend_at(200, noise)
    files = "--checkpoint", "run.gol", "--every", 100, "-o", "end.rle", "--stats", "run.csv"
    status, printed, said = gol_here(capsys, "run", *SOUP, "-g", 1000, *files)
    assert (status, printed, "`gol-gpu run run.gol -g 800 --checkpoint run.gol --every 100`" in said) == (3, "", True)
    assert {path.name for path in tmp_path.iterdir()} == {"run.gol", "run.csv"}
    with Life(width=64, height=64, engine="numpy") as reference:
        reference.randomize(0.4, seed=1)
        reference.step(200)
        assert Pattern.load("run.gol") == reference.to_pattern()
    assert rows_in(tmp_path / "run.csv")[:, 0].tolist() == [0, 100, 200]


def test_the_command_that_resumes_can_be_pasted_into_any_shell(suspend_at, capsys):
    suspend_at(200, 0)
    said = gol_here(capsys, "run", *SOUP, "-g", 1000, "--checkpoint", "my run.gol", "--every", 100)[2]
    assert '`gol-gpu run "my run.gol" -g 800 --checkpoint "my run.gol" --every 100`' in said


def test_nor_are_they_reported_as_a_result(suspend_at, capsys):
    suspend_at(0, 0)
    status, printed, said = gol_here(capsys, "run", "glider", "-g", 8)
    assert (status, printed, "lost the board's cells" in said) == (3, "", True)


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T64,64", "B3/S23:T0,64"])
def test_a_script_hears_of_it_and_can_make_new_boards(card, rule, monkeypatch, tmp_path):
    with Life.from_pattern("glider", rule=rule) as life:
        life.save("a.gol")
        life.save("a.rle")
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        lose_the_textures(0)
        monkeypatch.setattr(time, "time", lambda now=time.time: now() + 3600)
        for use in (lambda: life.save("a.gol"), lambda: life.save("a.rle"), life.to_array, life.step):
            with pytest.raises(DeviceError, match="suspend or a reset"):
                use()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    with Life.load("a.gol") as life:
        assert life.to_array().sum() == 5


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None
        time.sleep(0.05)


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM, signal.SIGINT])
def test_a_signal_saves_the_output_with_no_checkpoint_asked_for(number):
    command = [*COMMAND, "run", *RESTLESS_SOUP, "-g", "1e15", "-o", "end.rle"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert b"generations" in run.stderr.readline()
        run.stdout.close()
        run.stderr.close()  # the connection has dropped
        run.send_signal(number)
    assert Pattern.load("end.rle").generation > 0


def test_closing_the_terminal_saves_both_files():
    terminal, line = pty.openpty()
    command = [
        "setsid",
        "--ctty",
        "--wait",
        *COMMAND,
        "run",
        *RESTLESS_SOUP,
        "-g",
        "1e15",
        "-o",
        "end.rle",
        "--checkpoint",
        "a.gol",
    ]
    with subprocess.Popen(command, stdin=line, stdout=line, stderr=line):
        os.close(line)
        shown = b""
        while b"generations" not in shown:
            shown += os.read(terminal, 4096)
        os.close(terminal)
    assert Pattern.load("end.rle") == Pattern.load("a.gol")
    assert Pattern.load("a.gol").generation > 0


def test_the_table_has_every_row_after_a_kill(tmp_path):
    files = "--checkpoint", "run.gol", "--stats", "run.csv", "--every", "3"
    with subprocess.Popen([*COMMAND, "run", *SOUP, "-g", "1e7", *files], stderr=subprocess.DEVNULL) as run:
        wait_for(lambda: (tmp_path / "run.csv").exists() and (tmp_path / "run.csv").stat().st_size > 3000, run)
        run.kill()
    with (tmp_path / "run.csv").open("a") as table:
        table.write("99999,1")  # as a kill in the middle of a row leaves it
    done = gol("run", "run.gol", "-g", 30, *files)
    generations = rows_in(tmp_path / "run.csv")[:, 0]
    assert np.array_equal(generations, np.arange(0, Pattern.load("run.gol").generation + 1, 3))
    assert ("warning" in done.stderr, {path.name for path in tmp_path.iterdir()}) == (False, {"run.gol", "run.csv"})


def test_rows_that_are_missing_all_the_same_are_told_of(capsys):
    gol_here(capsys, "run", *SOUP, "-g", 10, "--stats", "run.csv", "--checkpoint", "run.gol")
    gol_here(capsys, "run", "run.gol", "-g", 10, "--checkpoint", "run.gol")
    said = gol_here(capsys, "run", "run.gol", "-g", 10, "--stats", "run.csv")[2]
    assert "no rows after generation 10 and before 20" in said
