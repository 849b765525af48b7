import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest
from helpers import COMMAND, gol_here

from gol_gpu import InputError, Life, Pattern
from gol_gpu.cli import board, checkpointing
from gol_gpu.simulation.sources import save_board

NUMPY = ("--engine", "numpy")
SOUP = ("--size", 300, "--soup", 0.5, "--seed", 1, *NUMPY)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.gol"


@pytest.fixture
def run(capsys):
    """`gol-gpu run` in this process: its exit status and standard error."""
    return lambda *arguments: gol_here(capsys, "run", *arguments)[::2]


def unbroken(generations):
    with Life(width=300, height=300, engine="numpy") as life:
        life.randomize(0.5, 1)
        life.step(generations)
        return life.to_pattern()


@contextmanager
def endless_run(path, every):
    """Gives the process once it has written a checkpoint."""
    command = [*COMMAND, *map(str, ["run", *SOUP, "-g", "1e12", "--checkpoint", path, "--every", every, "--json"])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            while not path.exists():
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.01)
            yield process
        finally:
            process.kill()


def test_killed_in_the_middle_of_a_save_it_goes_on_to_the_same_bits(path, run):
    with endless_run(path, every=1) as process:
        while process.poll() is None:
            process.send_signal(signal.SIGSTOP)
            os.waitpid(process.pid, os.WUNTRACED)
            if list(path.parent.glob(".*.partial")):
                break
            process.send_signal(signal.SIGCONT)
            time.sleep(0.001)
    assert (process.returncode, len(list(path.parent.iterdir()))) == (-signal.SIGKILL, 2)
    reached = Pattern.load(path).generation
    assert run(path, "-g", 20, "--checkpoint", path, "--every", 7, *NUMPY)[0] == 0
    assert (Pattern.load(path).generation, Pattern.load(path)) == (reached + 20, unbroken(reached + 20))
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_writes_the_generation_reached(path, number):
    with endless_run(path, every=100) as process:
        process.send_signal(number)
        output, errors = process.communicate(timeout=60)
    saved = Pattern.load(path)
    assert (process.returncode, json.loads(output)["generation"]) == (130, saved.generation)
    assert f"Interrupted at generation {saved.generation:,}" in errors
    assert saved == unbroken(saved.generation)


@pytest.fixture
def saves(monkeypatch):
    """The generations at which a save was tried. The disk is full at generation 20."""
    generations = []

    def save(simulation, path, lossy):
        generations.append(simulation.generation)
        if simulation.generation == 20 and path.suffix == ".gol":
            raise InputError("The disk is full.")
        save_board(simulation, path)

    monkeypatch.setattr(checkpointing, "save_board", save)
    return generations


def test_it_writes_at_multiples_and_at_the_end_and_outlasts_a_full_disk(path, run, saves):
    run("glider", "-g", 7, "--checkpoint", path)
    status, errors = run(path, "-g", 33, "--checkpoint", path, "--every", 10)
    assert (status, saves, Pattern.load(path).generation) == (0, [7, 10, 20, 30, 40], 40)
    assert "warning: The disk is full. The run goes on with no checkpoint of generation 20.\n" in errors


def test_a_failed_last_checkpoint_is_an_error_that_spares_the_output(path, run, saves):
    output = path.with_suffix(".rle")
    assert run("glider", "-g", 20, "--checkpoint", path, "-o", output, *NUMPY) == (2, "error: The disk is full.\n")
    assert Pattern.load(output).generation == 20


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--every", "5"], "without --checkpoint"),
        (["--checkpoint", "a.gol", "--every", "0"], "at least 1"),
        (["--checkpoint", "a.gol", "--every", "often"], "not a number of generations"),
        (["--checkpoint", "a.rle"], "must end with .gol"),
        (["--checkpoint", "-"], "must end with .gol"),
        (["--checkpoint", "nowhere/a.gol"], "folder does not exist"),
    ],
)
def test_bad_flags_are_refused_before_the_run(arguments, message, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(board, "Start", None)
    status, errors = run("glider", "-g", 1, *arguments)
    assert (status, message in errors, list(tmp_path.iterdir())) == (2, True, [])


def test_a_checkpoint_comes_through_a_pipe(path):
    unbroken(3).save(path)
    command = [*COMMAND, "run", "-", "-g", "2", "-o", path, *NUMPY]
    subprocess.run(command, input=path.read_bytes(), capture_output=True, check=True, timeout=60)
    assert Pattern.load(path) == unbroken(5)


def test_a_writer_s_warning_is_one_clean_line(tmp_path, run):
    status, errors = run("glider", "-g", 0, "--rule", "HighLife", "-o", tmp_path / "a.npy", *NUMPY)
    assert (status, errors.count("\n"), errors.startswith("warning: "), "B36/S23" in errors) == (0, 1, True, True)
