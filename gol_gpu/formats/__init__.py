"""Pattern files: one module a format, and the table that picks among them."""

import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from gol_gpu.formats import plaintext, rle
from gol_gpu.formats.files import atomic_write, check_writable, read_limited
from gol_gpu.formats.text import Text
from gol_gpu.model.errors import GolWarning, InputError, printable
from gol_gpu.model.pattern import PatternData
from gol_gpu.model.rule import LIFE


class Format(NamedTuple):
    name: str
    extensions: tuple[str, ...]
    sniff: Callable[[Text], bool]
    read: Callable[[Text], PatternData]
    write: Callable[[PatternData], Iterator[bytes]]
    holds_rule: bool


FORMATS = (
    Format("plaintext", (".cells", ".txt"), plaintext.sniff, plaintext.read, plaintext.write, holds_rule=False),
    Format("RLE", (".rle",), rle.sniff, rle.read, rle.write, holds_rule=True),
)
# Recognised only to be refused by name, since some of them would pass for damaged RLE.
_UNREAD = {"Life 1.05 or 1.06": rb"#Life 1\.0[56]", "macrocell": rb"\[M2\]", "MCell": rb"#MCell"}


def parse(text: Text) -> PatternData:
    for name, start in _UNREAD.items():
        if re.match(rb"\s*" + start, text.data):
            raise text.error(f"this is the {name} format; gol-gpu reads RLE and plaintext")
    for candidate in FORMATS:
        if candidate.sniff(text):
            return candidate.read(text)
    raise text.error("this is neither RLE nor plaintext")


def read_stream(stream: BinaryIO, source: str) -> PatternData:
    return parse(Text.decode(read_limited(stream, source), source))


def load(path: Path) -> PatternData:
    try:
        with path.open("rb") as stream:
            return read_stream(stream, printable(str(path)))
    except OSError as error:
        raise InputError(f"Cannot read {printable(str(path))}: {error.strerror or error}.") from None


def check_destination(path: Path) -> Format:
    """The format that a file name asks for. Raises now what saving there would raise later."""
    extension = Path(path.name.lower().removesuffix(".gz")).suffix
    for candidate in FORMATS:
        if extension in candidate.extensions:
            check_writable(path)
            return candidate
    known = ", ".join(sorted(extension for candidate in FORMATS for extension in candidate.extensions))
    raise InputError(f"Cannot tell the format of {printable(str(path))}: end its name with one of {known}.")


def save(pattern: PatternData, path: Path) -> None:
    chosen = check_destination(path)
    atomic_write(path, chosen.write(pattern), compress=path.suffix.lower() == ".gz")
    if not chosen.holds_rule and pattern.rule != LIFE:
        message = f"{printable(str(path))} is {chosen.name}, which cannot hold the rule {pattern.rule}; RLE can."
        warnings.warn(message, GolWarning, stacklevel=3)
