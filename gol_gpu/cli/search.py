"""`gol-gpu search`: Catagolue's experiment."""

import json
import os
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gol_gpu.cli.census import print_objects
from gol_gpu.cli.flags import DeviceNumber, JsonFlag, Kernel, read_count
from gol_gpu.cli.output import RunProgress, print_json, say, sum_up
from gol_gpu.cluster.launch import current_team
from gol_gpu.formats.common.atomic import atomic_write, check_writable
from gol_gpu.model.catagolue import SYMMETRIES
from gol_gpu.simulation.arguments import path_of
from gol_gpu.simulation.options import Options
from gol_gpu.support.errors import InputError, counted, printable, quoted
from gol_gpu.support.interrupts import DeferredInterrupt

if TYPE_CHECKING:
    from gol_gpu.analysis.search.plan import SearchPlan
    from gol_gpu.analysis.search.result import Search
    from gol_gpu.analysis.search.search import SearchState

_SAVING_SECONDS = 60
_COMMONEST, _RAREST, _LONGEST, _UNSETTLED = 20, 10, 5, 5  # rows that are printed


def search(
    count: Annotated[str, typer.Option(metavar="N", help="How many soups, such as 100000 or 1e6.")],
    seed: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The start of the soups' ids. By default one is chosen.")
    ] = None,
    symmetry: Annotated[str, typer.Option(metavar="NAME", help=f"One of {', '.join(SYMMETRIES)}.")] = "C1",
    rule: Annotated[
        str, typer.Option("--rule", metavar="RULE", help="An isotropic rule of two states, without B0.")
    ] = "B3/S23",
    output: Annotated[
        str | None,
        typer.Option("-o", "--output", metavar="FILE.json", help="Save the result there, or go on from what is there."),
    ] = None,
    page: Annotated[
        str | None, typer.Option("--html", metavar="FILE.html", help="Write a page with a picture of each object.")
    ] = None,
    as_json: JsonFlag = False,
    kernel: Kernel = None,
    device: DeviceNumber = None,
) -> None:
    """Run Catagolue's soups on the infinite plane, and count what they leave. Ctrl+C keeps the finished ones."""
    from gol_gpu.analysis.search import result
    from gol_gpu.analysis.search.page import page_of
    from gol_gpu.analysis.search.plan import SearchPlan
    from gol_gpu.analysis.search.search import SearchState

    path, page_path = _destination(output, ".json"), _destination(page, ".html", ".htm")
    saved, state = result.read_saved(path) if path and os.path.lexists(path) else (None, SearchState())
    options = Options(rule=rule, kernel=kernel or "auto", device=device)
    plan = SearchPlan.of(read_count(count, "soups"), saved.seed if saved and seed is None else seed, symmetry, options)
    if saved and path:
        _require_same(saved, state, plan, path)
        sum_up(f"Going on from the {counted(saved.soups, 'soup')} in {printable(str(path))}.", aside=True)

    with DeferredInterrupt() as interrupt, interrupt.catching_termination():
        saving = _Saving(plan, state, path)
        description = _run(plan, state, saving, interrupt)
        found = result.result_of(plan, state)
        if found.soups < plan.soup_count:
            stop = f"Stopped with {found.soups:,} of {plan.soup_count:,} soups finished"
            advice = "The same command goes on from there." if path else "With -o FILE.json, a search can go on later."
            say(f"{stop}, so the figures favour short-lived ones. {advice}" if found.soups else f"{stop}.")
        if as_json:
            print_json(result.as_json(plan, state) | {"device": description})
        else:
            _print(found, description)
        if page_path:
            atomic_write(page_path, [page_of(found)])
        if saving.failure:
            raise saving.failure


def _destination(name: str | None, *extensions: str) -> Path | None:
    if name is None:
        return None
    if (path := path_of(name)).suffix.lower() not in extensions:
        raise InputError(f"The name {quoted(path.name)} must end with {extensions[0]}.")
    check_writable(path)
    return path


def _require_same(saved: "Search", state: "SearchState", plan: "SearchPlan", path: Path) -> None:
    source = printable(str(path))
    for flag, own, asked in (
        ("seed", saved.seed, plan.seed),
        ("symmetry", saved.symmetry, plan.symmetry),
        ("rule", saved.rule, str(plan.setup.rule)),
    ):
        if own != asked:
            raise InputError(f"{source} holds a search with --{flag} {quoted(own)}: give that, or another -o.")
    if state.next_soup > plan.soup_count:
        raise InputError(
            f"{source} has begun {state.next_soup:,} soups: give a --count of at least that, or another -o."
        )


class _Saving:
    """Writes `-o`. A failure does not end the search: the disk may have room next time."""

    def __init__(self, plan: "SearchPlan", state: "SearchState", path: Path | None) -> None:
        self._plan = plan
        self._state = state
        self._path = path
        self._saved_soups = state.findings.soups
        self._due = time.monotonic() + _SAVING_SECONDS
        self.failure: InputError | None = None  # of the last attempt

    def save_if_due(self) -> None:
        if time.monotonic() > self._due:
            self.save()
            self._due = time.monotonic() + _SAVING_SECONDS
            if self.failure:
                say(f"warning: {self.failure} The search goes on, and tries again later.")

    def save(self) -> None:
        from gol_gpu.analysis.search.result import as_json

        if self._path and self._state.findings.soups > self._saved_soups:
            try:
                atomic_write(self._path, [json.dumps(as_json(self._plan, self._state)).encode()])
            except InputError as error:
                self.failure = error
            else:
                self.failure = None
                self._saved_soups = self._state.findings.soups


def _run(plan: "SearchPlan", state: "SearchState", saving: _Saving, interrupt: DeferredInterrupt) -> str:
    from gol_gpu.analysis.search.search import OneSearcher, run_search

    before = state.findings.soups

    def go_on() -> bool:
        progress.update(state.findings.soups - before)
        saving.save_if_due()
        return not interrupt.requested

    with closing(RunProgress(plan.soup_count - before, "soups")) as progress:
        try:
            if team := current_team():
                from gol_gpu.cluster.search import SpreadSearchers

                return run_search(plan, state, go_on, partial(SpreadSearchers, team))
            return run_search(plan, state, go_on, OneSearcher)
        finally:
            saving.save()


def _print(found: "Search", description: str) -> None:
    from gol_gpu.analysis.search.result import heading_of, view_command

    print_objects(found.objects, found.names, _COMMONEST)
    if rarest := [*found.objects][::-1][:_RAREST]:
        print("\nThe rarest:")
        for code in rarest:
            name = f" ({found.names[code]})" if code in found.names else ""
            print(printable(f"{found.objects[code]:5,}  {code}{name}"))
            print(f"       {view_command(found, found.samples[code][0])}")
        print("\nThe longest-lived, in generations:")
        for soup, lifespan in [*found.longest_lived.items()][:_LONGEST]:
            print(f"{lifespan:7,}  {view_command(found, soup)}")
    if found.unsettled:
        print(f"\nNot counted, for growing or for outliving the limit: {counted(len(found.unsettled), 'soup')}")
        for soup in found.unsettled[:_UNSETTLED]:
            print(f"       {view_command(found, soup)}")
    rate = found.soups / max(found.seconds, 1e-9)
    sum_up(f"\n{heading_of(found)}, in {found.seconds:.1f} s ({rate:,.0f} a second) on {description}")
