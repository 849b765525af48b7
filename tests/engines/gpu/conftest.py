import pytest

from gol_gpu.simulation import options


@pytest.fixture(autouse=True)
def shaders_by_default(card, monkeypatch):
    """Here a board that names no engine runs on the shaders, with no HashLife racing them."""
    monkeypatch.setattr(options, "AUTO", "gpu")
