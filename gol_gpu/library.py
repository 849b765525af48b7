"""The patterns that ship with gol-gpu: one RLE file each, in a folder for its category."""

import difflib
import re
from functools import cache
from pathlib import Path

from gol_gpu.assets import asset_folder


@cache
def entries() -> dict[str, Path]:
    """Each pattern's file by its name, in order of category."""
    return {path.stem: path for path in sorted(asset_folder("patterns").glob("*/*.rle"))}


def _normal(name: str) -> str:
    return re.sub(r"[\s_-]+", "-", name.strip().lower())


def find(name: str) -> Path | None:
    return entries().get(_normal(name))


def search(query: str) -> list[str]:
    """The names that hold the query, or whose category does."""
    return [name for name, path in entries().items() if _normal(query) in f"{path.parent.name}/{name}"]


def nearest(name: str) -> str | None:
    close = difflib.get_close_matches(_normal(name)[:100], entries(), n=1, cutoff=0.7)
    return next(iter(close or search(name)), None)
