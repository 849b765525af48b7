"""A text file as people save it, brought to one form."""

import codecs
import re
from dataclasses import dataclass

from gol_gpu.model.errors import InputError, printable, quoted

_CONTROL = re.compile(rb"[\x00-\x08\x0b-\x1f\x7f]")
_PLAIN_BYTES = bytes(byte for byte in range(256) if not _CONTROL.match(bytes([byte])))


@dataclass(frozen=True)
class Text:
    """UTF-8 with LF line ends, and the name that errors give it."""

    data: bytes
    source: str

    @classmethod
    def decode(cls, data: bytes, source: str) -> "Text":
        if not data.isascii() or b"\0" in data[:2]:
            # Pages and word processors put no-break and zero-width spaces into what is copied from them.
            data = _to_str(data).replace("\xa0", " ").replace("\ufeff", "").replace("\u200b", "").encode()
        # Old DOS editors end a file with Ctrl+Z.
        text = cls(data.replace(b"\r\n", b"\n").replace(b"\r", b"\n").removesuffix(b"\x1a"), source)
        if controls := text.data.translate(None, _PLAIN_BYTES):
            raise text.error(f"this is not text (it holds the byte {controls[0]:#04x})", text.data.find(controls[0]))
        if not text.data or text.data.isspace():
            raise InputError(f"{source} is empty.")
        return text

    def error(self, problem: str, offset: int | None = None) -> InputError:
        line = "" if offset is None else ", line " + str(self.data.count(b"\n", 0, offset) + 1)
        return InputError(f"{self.source}{line}: {problem.removesuffix('.')}.")

    def character(self, offset: int) -> str:
        """The character at an offset, quoted for a message."""
        return quoted(self.data[offset : offset + 4].decode(errors="replace")[0])


def _to_str(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if b"\0" in data[:2] and data[:2] != b"\0\0":
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def comment_text(raw: bytes) -> str:
    """A comment from a file, safe to show."""
    return printable(raw.decode().strip().replace("\t", " "))
