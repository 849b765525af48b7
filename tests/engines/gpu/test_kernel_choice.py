"""`auto`: when it runs a trial, whom it trusts, and what it remembers. Timings are made up here."""

import json
import shutil

import pytest
from gol_gpu.engines.gpu.checks.board_kinds import kind_of
from helpers import board_of

from gol_gpu import DeviceError, Life
from gol_gpu.engines.gpu.bounded import kernels as dense_kernels
from gol_gpu.engines.gpu.checks import cache as kernel_cache
from gol_gpu.engines.gpu.checks import choice
from gol_gpu.engines.gpu.checks import trial as kernel_trial
from gol_gpu.engines.gpu.checks.choice import cache_of, kernels_of, verdict_for
from gol_gpu.support.errors import GolWarning, OutOfMemoryError


class Trials:
    """Stands in for the clock: the favourite wins, by its shorter pass."""

    def __init__(self):
        self.favourite, self.timed = "fragment", []

    def __call__(self, device, candidate, kind):
        self.timed.append(candidate.kernel)
        return (1 if candidate.kernel == self.favourite else 2) / candidate.handicap**2


@pytest.fixture
def trials(monkeypatch, tune):
    monkeypatch.setattr(choice, "_caches", {})
    tune(worth_compiling=0, worth_a_trial=10**6, checks_shaders=False, whole_board_side=0)
    monkeypatch.setattr(kernel_trial, "_seconds", trials := Trials())
    return trials


@pytest.fixture
def fragment_only(monkeypatch, device):
    monkeypatch.setattr(device, "has_compute", False)


def restart(trials):
    choice._caches.clear()
    trials.timed.clear()


def stepped(*steps, **options):
    """The choice after a run, which must equal the reference."""
    options = {"width": 100, "height": 100} | options
    with Life(**options) as life, Life(**options, engine="numpy") as reference:
        for board in (life, reference):
            board.randomize(0.5, seed=1)
            for generations in steps:
                board.step(generations)
        assert life.to_pattern() == reference.to_pattern()
        return board_of(life)._choice


@pytest.mark.parametrize("topology", ["torus", "infinite"])
def test_small_jobs_skip_the_trial_and_large_ones_follow_it(trials, kernel, topology):
    trials.favourite = kernel
    stepped(4, topology=topology)
    assert not trials.timed
    assert stepped(10, 100, 50, topology=topology).name == kernel


def test_a_verdict_lasts_for_its_size_driver_and_version(trials, fragment_only, device, monkeypatch):
    first = stepped(100)
    restart(trials)
    assert (stepped(1).generations_per_pass, trials.timed) == (first.generations_per_pass, [])
    assert kind_of(device, 1 << 30).name not in cache_of(device).verdicts
    for owner, name in ((device, "version"), (device, "renderer"), (kernel_cache, "__version__")):
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, "another")
            restart(trials)
            assert not cache_of(device).verdicts


def test_a_broken_cache_is_ignored(trials, fragment_only, device):
    stepped(100)
    path = cache_of(device).path
    good = json.loads(path.read_text())
    (entry,) = good["boards"].values()
    flaws = [{"kernel": "gone"}, {"generations_per_pass": 0}, {"generations_per_pass": 1.5}, {"passed_over": 3}]
    contents = [good | {"boards": {"small boards": entry | flaw}} for flaw in flaws] + [good | {"version": 99}, []]
    for content in [*(json.dumps(each).encode() for each in contents), b"\xff{", b"[" * 9000]:
        path.write_bytes(content)
        restart(trials)
        assert not cache_of(device).verdicts
    stepped(100)
    assert json.loads(path.read_text()) == good


def test_a_cache_that_cannot_be_written_does_no_harm(trials, fragment_only, home):
    shutil.rmtree(home / "cache")
    (home / "cache").write_text("a file in the folder's place")
    assert stepped(100).generations_per_pass


class Wrong(dense_kernels.FragmentKernel):
    def run(self, pair, band, generations, *more):
        super().run(pair, band, 1, *more)


class Refused(dense_kernels.FragmentKernel):
    def run(self, *_):
        self._device.shader("gl/cover.vert", "bounded/dense.frag")  # without its macros


@pytest.mark.parametrize(("bad", "why"), [(Wrong, "differ from the reference"), (Refused, "could not compile")])
def test_a_failing_kernel_is_passed_over_and_remembered(trials, fragment_only, device, monkeypatch, bad, why):
    monkeypatch.setitem(dense_kernels.DENSE_KERNELS, "bad", bad)
    trials.favourite = "bad"
    for generations in (100, 1):
        with pytest.warns(GolWarning, match=f"bad kernel is passed over.*{why}"):
            assert stepped(generations).name == "fragment"
        assert "bad" not in trials.timed
        restart(trials)


def test_no_sound_kernel_is_an_error(trials, device, monkeypatch):
    for name in kernels_of(device):
        monkeypatch.setitem(dense_kernels.DENSE_KERNELS, name, Wrong)
    with pytest.raises(DeviceError, match="No kernel works"):
        verdict_for(device, kind_of(device, 1))


def test_a_trial_with_no_room_leaves_the_guess(trials, device, monkeypatch):
    def refuse(*_):
        raise OutOfMemoryError("no room")

    monkeypatch.setattr(kernel_trial, "check_stepping", refuse)
    assert (stepped(100, 10).generations_per_pass, cache_of(device).verdicts) == (None, {})


def test_the_chosen_pass_length_is_used(trials, fragment_only, monkeypatch):
    length, lengths, run = stepped(100).generations_per_pass, set(), dense_kernels.FragmentKernel.run

    def spy(self, pair, band, generations, *more):
        assert length < self.generations_per_pass
        lengths.add(generations)
        run(self, pair, band, generations, *more)

    monkeypatch.setattr(dense_kernels.FragmentKernel, "run", spy)
    stepped(1, 40)
    assert max(lengths) == length
