"""The processors and numbers of threads under which the cpu engine is tested."""

import pytest

from gol_gpu import InputError
from gol_gpu.engines.cpu import scheduler
from gol_gpu.engines.processor import chosen_processor

PROCESSORS = "own", "haswell", "x86-64"
THREADS = 1, 2, 5


def compile_for(processor, monkeypatch):
    monkeypatch.setenv("GOL_GPU_CPU", "" if processor == "own" else processor)
    try:
        chosen_processor()
    except InputError:
        pytest.skip(f"this processor cannot run code for {processor}")


def use_threads(count, monkeypatch):
    """However small the board is."""
    monkeypatch.setenv("GOL_GPU_THREADS", str(count))
    monkeypatch.setattr(scheduler, "_PASS_SECONDS_PER_THREAD", 1e-15)
    monkeypatch.setattr(scheduler, "_JOB_SECONDS_PER_THREAD", 1e-15)
    monkeypatch.setattr("gol_gpu.support.threads.CHUNK_BYTES", 256)
