"""A run's results as plain data: what `--json` prints, and what tables, plots and comparisons are made from."""

import os
import platform
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from gol_gpu.bench import golly
from gol_gpu.bench.cases import Case, Row
from gol_gpu.bench.figures import Figure
from gol_gpu.bench.traffic import Traffic
from gol_gpu.engines.gpu.gl.contexts import open_device
from gol_gpu.engines.table import open_engine
from gol_gpu.simulation.options import Options
from gol_gpu.support.errors import DeviceError

VERSION = 3  # the first had no number. Earlier ones lack some fields, and have a profile

Report = dict[str, Any]


def setting_of(options: dict[str, Any]) -> dict[str, str | None]:
    """The engine and device that these options of `Life` lead to, and OpenGL's driver if there is one."""
    engine = open_engine(Options(**options).resolve())
    driver = None
    with suppress(DeviceError):
        driver = open_device(options["device"]).version
    return {"engine": engine.name, "device": engine.device_name, "driver": driver}


def report_of(setting: Mapping[str, str | None], groups: Mapping[str, Sequence[Row]]) -> Report:
    results, ratios, traffic, missing = [], [], [], []
    for group, rows in groups.items():
        for row in rows:
            head = {"name": row.name, "group": group}
            if isinstance(row, Figure):
                ratios.append(head | {"value": row.value, "unit": row.unit} | _spread(row.samples))
            elif isinstance(row, Traffic):
                traffic.append(head | {key: value for key, value in vars(row).items() if key != "driver_seconds"})
            elif isinstance(row, Case) and not row.trouble:
                results.append(head | _result(row))
            else:
                missing.append(head | {"reason": row.trouble if isinstance(row, Case) else row.reason})
    return {
        "version": VERSION,
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        **setting,
        "system": f"{platform.system()} {platform.machine()}, {os.cpu_count()} processors",
        "versions": _versions(),
        "results": results,
        "ratios": ratios,
        "host": traffic,
        "not_measured": missing,
    }


def _versions() -> dict[str, str]:
    versions = {name: version(name) for name in ("gol-gpu", "numpy", "moderngl")}
    return versions | {"Python": platform.python_version(), "bgolly": golly.version()}


def _spread(samples: Sequence[float]) -> dict[str, Any]:
    return {"rounds": len(samples), "lowest": min(samples, default=None), "highest": max(samples, default=None)}


def _result(case: Case) -> dict[str, Any]:
    return {
        "cell_updates_per_second": case.rate if case.times else None,
        "verified": case.verified,
        "generations": case.generations,
        "seconds": case.seconds if case.times else None,
        **_spread([case.rate_at(seconds) for seconds in case.times]),
        "size": [*case.size],
        "engine": case.engine,
        "kernel": case.kernel,
        "series": case.series and [*case.series],
    }
