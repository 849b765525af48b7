"""With an empty cache, nothing waits for HashLife's compiler: neither an engine that could work, nor a signal."""

import shutil
import signal
import subprocess

import pytest
from helpers import WITH_A_STALLED_COMPILER, board_of, eventually

from gol_gpu import Life
from gol_gpu.api.life import simulation_of
from gol_gpu.engines.auto import board
from gol_gpu.engines.hashlife import machine_code


@pytest.fixture(autouse=True)
def empty_cache(home):
    shutil.rmtree(home / "cache")


def test_a_hopeless_job_goes_on_while_the_compiler_works(monkeypatch):
    starts = []
    monkeypatch.setattr(board, "LOADER", machine_code.Loader())
    monkeypatch.setattr(machine_code.Loader, "_start", lambda self: starts.append(self))
    with Life.from_pattern("gosper-glider-gun", engine="auto") as life:
        while not starts:
            simulation_of(life).advance(2**100)
        generation = life.generation
        for _ in range(5):
            simulation_of(life).advance(2**100)
        assert life.generation > generation
        assert not board_of(life).leaps


@pytest.mark.parametrize("name", ["auto", "hashlife"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_run_while_the_compiler_works(home, tmp_path, name, number):
    arguments = "run", "gosper-glider-gun", "-g", "2^100", "--engine", name, "--checkpoint", tmp_path / "gun.gol"
    with subprocess.Popen([*WITH_A_STALLED_COMPILER, *arguments], stderr=subprocess.PIPE, text=True) as run:
        try:
            eventually((home / "compiling").exists)
            run.send_signal(number)
            assert "Interrupted at generation" in run.communicate(timeout=60)[1]
        finally:
            run.kill()
    with Life.load(tmp_path / "gun.gol") as life:
        assert (run.returncode, life.generation > 0) == (130, name == "auto")
