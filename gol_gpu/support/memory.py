"""How much memory the host has left."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from gol_gpu.support import cgroups
from gol_gpu.support.errors import OutOfMemoryError, roughly

# Asking the system costs more than small work does.
ALWAYS_AVAILABLE = 32 << 20
_UNLIMITED = 1 << 62
_CGROUP_FILES = {  # by controller
    cgroups.VERSION_2: ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}
_budget: ContextVar[int | None] = ContextVar("budget", default=None)


def free_host_bytes() -> int:
    import psutil

    return min(int(psutil.virtual_memory().available), _free_in_container(), _free_addresses())


def _free_addresses() -> int:
    """Under `ulimit -v`, as clusters set it, memory that is only reserved counts too."""
    import psutil

    if not hasattr(psutil, "RLIMIT_AS"):
        return _UNLIMITED
    process = psutil.Process()
    limit, _ = process.rlimit(psutil.RLIMIT_AS)
    return _UNLIMITED if limit == psutil.RLIM_INFINITY else max(int(limit - process.memory_info().vms), 0)


def _free_in_container() -> int:
    """The process is killed at the limit of any of its control groups."""
    free = _UNLIMITED
    folders = (
        (folder, names) for controller, names in _CGROUP_FILES.items() for folder in cgroups.folders_of(controller)
    )
    for folder, (limit, usage, cache) in folders:
        with suppress(OSError, ValueError, KeyError):  # also where the limit is "max"
            most = int((folder / limit).read_text())
            stats = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
            free = min(free, most - int((folder / usage).read_text()) + int(stats[cache]))
    return free


def describe_bytes(count: float) -> str:
    if count >= 2**100:
        return f"{roughly(int(count))} bytes"
    for unit in ("bytes", "KiB", "MiB", "GiB", "TiB", "PiB"):
        if count < 1000:
            return f"{count:.3g} {unit}"
        count /= 1024
    return f"{count:,.0f} EiB"


@contextmanager
def memory_budget(limit: int) -> Iterator[None]:
    """Within it, this thread is refused any step that needs more, however much is free."""
    token = _budget.set(limit)
    try:
        yield
    finally:
        _budget.reset(token)


def require_host_memory(needed: int, what: str) -> None:
    require_within_limit(needed, _budget.get(), what)
    if needed > ALWAYS_AVAILABLE and needed > (free := free_host_bytes()):
        raise OutOfMemoryError(
            f"{what} needs {describe_bytes(needed)} of memory, but only {describe_bytes(free)} is free."
        )


def require_within_limit(needed: int, limit: int | None, what: str) -> None:
    if limit is not None and needed > limit:
        raise OutOfMemoryError(
            f"{what} needs {describe_bytes(needed)}, more than the chosen memory limit of {describe_bytes(limit)}."
        )
