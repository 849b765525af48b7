"""Conway's Game of Life on the GPU. The names below are the whole public API."""

from gol_gpu.api.life import Life
from gol_gpu.api.pattern import Pattern
from gol_gpu.model.errors import DeviceError, GolError, GolWarning, InputError, OutOfMemoryError
from gol_gpu.model.rule import Rule

__version__ = "0.1.0"
__all__ = ["DeviceError", "GolError", "GolWarning", "InputError", "Life", "OutOfMemoryError", "Pattern", "Rule"]
