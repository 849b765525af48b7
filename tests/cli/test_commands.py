import json
import signal
import subprocess
import sys

import pytest
from helpers import COMMAND, GLIDER, gol, moved, points

from gol_gpu import Life, Pattern


def result(*arguments, **options):
    done = gol(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_run_reports_as_json(engine):
    ((option, value),) = engine.items()
    report = result("run", "glider", "--size", "64x32", "--rule", "23/36", "-g", 4, f"--{option}", value)
    expected = {"generation": 4, "population": 5, "rule": "B36/S23", "topology": "torus", "bbox": [32, 16, 3, 3]}
    assert report.items() >= (expected | {"kernel": value}).items()
    assert report["seconds"] > 0
    assert report["device"]


def test_a_chosen_seed_is_reported_and_gives_the_same_soup():
    first = result("run", "--soup", 0.3, "--size", 99, "--topology", "infinite", "-g", 9)
    with Life(width=99, height=99, topology="infinite", engine="numpy") as life:
        life.randomize(0.3, first["seed"])
        life.step(9)
        assert (first["population"], tuple(first["bbox"])) == (life.population, life.bbox)


def test_print_is_a_plaintext_pattern():
    shown = gol("run", "blinker", "--size", "5x3", "--topology", "plane", "-g", 1, "--print").stdout
    assert shown.startswith("..O..\n..O..\n..O..\n!generation 1, population 3 ")
    assert Pattern.parse(shown).population == 3


def test_a_run_goes_on_from_its_own_output(tmp_path):
    piped = gol("run", "-", "-g", 4, "-o", "-", input="bo$2bo$3o!").stdout
    gol("run", "-", "-g", 4, "-o", tmp_path / "a.rle", input=piped)
    saved = Pattern.load(tmp_path / "a.rle")
    assert (saved.generation, points(saved)) == (8, moved(GLIDER, 2, 2))


def test_ctrl_c_shows_progress_stops_whole_and_saves(tmp_path):
    arguments = ["run", "glider", "--size", "3000", "-g", str(10**9), "-o", tmp_path / "a.rle", "--json"]
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        progress = process.stderr.readline()
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate(timeout=60)
    assert ("a second" in progress, "left" in progress, process.returncode) == (True, True, 130)
    saved = Pattern.load(tmp_path / "a.rle")
    assert saved.generation == json.loads(output)["generation"] > 0
    with Life(engine="numpy") as life:
        life.stamp("glider", 1499, 1499)
        flown, rest = divmod(saved.generation, 4)
        life.step(rest)
        assert points(saved) == {((x + flown) % 3000, (y + flown) % 3000) for x, y in points(life)}


@pytest.mark.parametrize("disguise", ["raise", "raise ImportError('the library is broken')"])
def test_ctrl_c_while_numpy_loads_is_quiet(disguise):
    code = f"""
import signal, sys

class Interrupter:
    def find_spec(name, *_):
        if name == "numpy":
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                {disguise}

sys.meta_path.insert(0, Interrupter)
from gol_gpu.__main__ import main
main()
"""
    done = subprocess.run([sys.executable, "-c", code, "run", "glider"], capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (130, "")


def test_the_memory_limit_stops_the_run_and_still_saves(tmp_path):
    done = gol("run", "block", "--rule", "B2/S", "-g", "1e6", "--memory-limit", "1M", "-o", tmp_path / "a.rle")
    saved = Pattern.load(tmp_path / "a.rle")
    assert done.returncode == 3
    assert f"Stopped at generation {saved.generation:,}." in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("run nothing.rle -g 1", 2, "no file or library pattern 'nothing.rle'"),
        ("run glider -g -1", 2, "not a number of generations"),
        ("rnu glider -g 1", 2, "did you mean 'run'"),
        ("run glider -g 1 --size 5by5", 2, "not a size"),
        ("run glider -g 1 --size 0", 2, "at least 1"),
        ("run glider -g 1 --size 2", 2, "3x3 and does not fit on a board of 2x2"),
        ("run glider -g 1 --rule \x1b[2J", 2, r"'\x1b[2J' is not a rule"),
        ("run -g 1 --soup 2", 2, "from 0 to 1"),
        ("run glider -g 1 --seed 2", 2, "--soup"),
        ("run -g 1", 2, "nothing to run"),
        ("run glider -g 1000000000000 -o missing/a.rle", 2, "folder does not exist"),
        ("run glider -g 1 --memory-limit lots", 2, "not an amount"),
        ("run glider -g 1 --size 1000000000", 3, "PiB"),
        ("run glider -g 1 --size 1000000000 --engine numpy", 3, "EiB"),
        ("run glider -g 1 --device 40", 3, "no device 40"),
        ("bench --size 0", 2, "at least 1"),
        ("--theme pink", 2, "no theme"),
        ("--speed 0", 2, "--speed"),
        ("--scale nan", 2, "--scale"),
        ("glidr", 2, "did you mean 'glider'"),
    ],
)
def test_bad_input_gets_one_line_and_its_status(tmp_path, arguments, status, cause):
    done = gol(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert cause in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="EGL and X11")
@pytest.mark.parametrize(
    ("arguments", "env", "remedy"),
    [
        ("doctor", {"GLCONTEXT_LINUX_LIBEGL": "libmissing.so"}, "run `sudo "),
        ("run glider -g 1 --engine gpu", {"GLCONTEXT_LINUX_LIBGL": "libmissing.so"}, "library is missing"),
        ("run glider -g 1 --engine gpu", {"__EGL_VENDOR_LIBRARY_FILENAMES": "missing.json"}, "run `sudo "),
        ("glider", {"DISPLAY": "no display at all"}, "does not answer"),
        ("glider", {"DISPLAY": "", "WAYLAND_DISPLAY": ""}, "no display"),
    ],
)
def test_a_machine_that_lacks_something_is_told_what(arguments, env, remedy):
    done = gol(*arguments.split(), env=env)
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)
    assert remedy in done.stderr


def test_doctor_names_the_device_and_tests_each_kernel(device):
    done = gol("doctor")
    assert (done.returncode, "FAILED" in done.stdout) == (0, False)
    assert device.name in done.stdout
    assert done.stdout.count("self-test passed") >= 2 + device.has_compute


def test_patterns_lists_the_library():
    row = {"name": "pulsar", "category": "oscillators", "rule": "B3/S23", "width": 13, "height": 13, "population": 48}
    assert row.items() <= result("patterns", "PULSAR 1970")["patterns"][0].items()
    assert "pentadecathlon" in gol("patterns").stdout
