"""`gol-gpu bench`: verified throughput, beside the peers."""

import sys
from typing import Annotated

import typer

from gol_gpu.api.options import Options
from gol_gpu.cli.board import DeviceNumber, JsonFlag, parse_size
from gol_gpu.cli.output import print_json, print_table, say, working
from gol_gpu.model.errors import DeviceError


def bench(
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="Time only the kernels and their peers, at this size.")
    ] = None,
    as_json: JsonFlag = False,
    device: DeviceNumber = None,
) -> None:
    """Verify each kernel, then time it beside numpy and Golly. Takes about a minute."""
    from gol_gpu.bench import golly, suite

    sides = None if size is None else parse_size(size)
    width, height = sides or (None, None)
    Options(width=width, height=height, device=device).resolve()  # refuses bad ones before any work
    with working() as tell:
        report = suite.run(sides, device, tell)
    results = [
        {
            "name": case.name,
            "cell_updates_per_second": case.rate if case.times else None,
            "verified": case.verified,
            "generations": case.generations,
            "seconds": case.seconds if case.times else None,
        }
        for case in report.cases
    ]
    if as_json:
        ratios = [ratio._asdict() for ratio in report.ratios]
        print_json({"device": report.device, "driver": report.driver, "results": results, "ratios": ratios})
    else:
        print(f"{report.device}\nOpenGL {report.driver}\n")
        rows = [
            (
                case.name,
                f"{case.generations:,}",
                *((f"{case.seconds:.3f}", f"{case.rate:.2e}") if case.times else "--"),
                "yes" if case.verified else "NO",
            )
            for case in report.cases
        ]
        print_table(("case", "generations", "seconds", "cell updates/s", "verified"), rows, right=(1, 2, 3))
        print()
        print_table(
            ("in this run", "", ""), [(name, f"{value:.2f}", unit) for name, value, unit in report.ratios], (1,)
        )
    sys.stdout.flush()
    if not golly.is_installed():
        say("bgolly is not installed, so Golly was not timed; it comes with the package golly.")
    if failed := [case.name for case in report.cases if not case.verified]:
        raise DeviceError(f"Wrong cells came from: {'; '.join(failed)}. Run `gol-gpu doctor`.")
