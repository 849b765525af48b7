"""Bytes in and out: size limits, gzip, and saves that cannot destroy the old file."""

import contextlib
import gzip
import io
import os
import shutil
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from gol_gpu.model.errors import InputError, printable
from gol_gpu.model.memory import describe_bytes

MAX_FILE_BYTES = 1 << 30
_CHUNK = 1 << 20


def read_limited(stream: BinaryIO, source: str) -> bytes:
    """All of a stream, unzipped if it is gzip."""
    too_large = InputError(f"{source} holds more than {describe_bytes(MAX_FILE_BYTES)}, the limit for a pattern.")
    with contextlib.suppress(OSError):
        if os.fstat(stream.fileno()).st_size > MAX_FILE_BYTES:
            raise too_large
    buffer = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        if buffer.tell() + len(chunk) > MAX_FILE_BYTES:
            raise too_large
        buffer.write(chunk)
    data = buffer.getvalue()
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        # Measured first and unpacked after, so that a gzip bomb takes no memory.
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as unzipped:
            if unzipped.seek(MAX_FILE_BYTES + 1) > MAX_FILE_BYTES:
                raise too_large
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{source} is a damaged gzip file: {error}.") from None


def _cannot_write(path: Path, reason: object) -> InputError:
    return InputError(f"Cannot write {printable(str(path))}: {reason}.")


def check_writable(path: Path) -> None:
    try:
        target = path.resolve()
        if not target.parent.is_dir():
            raise _cannot_write(path, "its folder does not exist")
        if target.exists() and not target.is_file():
            raise _cannot_write(path, "it is a folder" if target.is_dir() else "it is not a regular file")
        if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
            raise _cannot_write(path, "permission denied")
    except (OSError, RuntimeError) as error:
        raise _cannot_write(path, getattr(error, "strerror", None) or error) from None


def atomic_write(path: Path, chunks: Iterable[bytes], *, compress: bool = False) -> None:
    """Writes beside the file and renames, so that it is either the old one or the whole new one."""
    target = path.resolve()
    partial = target.with_name(f".{os.urandom(6).hex()}.partial")
    try:
        with partial.open("xb") as file:
            with gzip.GzipFile("", "wb", 6, file, 0) if compress else contextlib.nullcontext(file) as stream:
                for chunk in chunks:
                    stream.write(chunk)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise _cannot_write(path, error.strerror or error) from None
    finally:
        partial.unlink(missing_ok=True)
