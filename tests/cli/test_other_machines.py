"""Machines that we do not have, as their documentation describes them."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from helpers import COMMAND, gol, gol_here
from packaging.requirements import Requirement

from gol_gpu import DeviceError
from gol_gpu.engines.gpu.gl import contexts, remedies
from gol_gpu.engines.gpu.gl import device as devices
from gol_gpu.support import cgroups, memory
from gol_gpu.viewer.window import window

ROOT = Path(__file__).parents[2]
GIB = 1 << 30


@pytest.mark.parametrize(
    ("system", "machine", "version", "has_wheel"),
    [
        ("darwin", "x86_64", "Darwin Kernel Version 23.5.0: Wed May  1", False),
        ("darwin", "arm64", "Darwin Kernel Version 22.6.0: Mon Feb 19", False),
        ("darwin", "arm64", "Darwin Kernel Version 23.0.0: Fri Sep 15", True),
        ("linux", "x86_64", "#1 SMP Debian 6.1.76-1", True),
        ("win32", "AMD64", "10.0.22631", True),
    ],
)
def test_the_panels_library_is_asked_for_only_where_it_has_a_wheel(system, machine, version, has_wheel):
    needs = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    (marker,) = (need.marker for need in needs if need.name == "imgui-bundle")
    here = {"sys_platform": system, "platform_machine": machine, "platform_version": version}
    assert marker.evaluate(here) == has_wheel


def test_without_it_the_viewer_says_so_and_the_rest_works(tmp_path):
    code = "import sys; sys.modules['imgui_bundle'] = None; from gol_gpu.__main__ import main; main()"
    for arguments, status, text in (("glider", 3, "needs imgui-bundle"), ("render glider -o a.png", 0, "a.png")):
        done = subprocess.run([sys.executable, "-c", code, *arguments.split()], capture_output=True, cwd=tmp_path)
        assert (done.returncode, text.encode() in done.stdout + done.stderr) == (status, True)


@pytest.mark.parametrize(("working", "expected"), [(2, ["broken", "broken", "device"]), (None, ["broken"])])
def test_the_search_for_a_device_goes_past_those_that_fail_alike(monkeypatch, device, working, expected):
    def opened(index):
        if working is not None and index > working:
            raise contexts._NoSuchDeviceError
        if index != working:
            raise DeviceError("broken")
        return device

    monkeypatch.setattr(contexts, "open_device", opened)
    assert ["device" if found is device else str(found) for found in contexts.all_devices()] == expected


def test_an_apu_may_use_more_than_its_carve_out(device, monkeypatch):
    monkeypatch.setattr(device, "is_software", False)
    monkeypatch.setattr(device.ctx, "_extensions", {"GL_NVX_gpu_memory_info", "GL_ATI_meminfo"})
    monkeypatch.setattr(device, "_kibibytes", lambda query: [400 << 10, 0, 8 << 20, 0])
    monkeypatch.setattr(devices, "free_host_bytes", lambda: 6 * GIB)
    assert device.free_bytes() == (400 << 20) + 6 * GIB


@pytest.mark.parametrize(
    ("line", "top", "files"),
    [("0::", "", memory._CGROUP_FILES[""]), ("7:memory:", "memory", memory._CGROUP_FILES["memory"])],
)
def test_a_limit_on_a_parent_cgroup_is_seen(tmp_path, monkeypatch, line, top, files):
    (tmp_path / "own").write_text(f"{line}/slurm/job_7/step_0/task_0\n")
    job = tmp_path / top / "slurm" / "job_7"
    limit, usage, cache = files
    for folder, most in ((job, 3 << 20), (job / "step_0", "max"), (job / "step_0" / "task_0", 1 << 62)):
        folder.mkdir(parents=True)
        for name, text in ((limit, most), (usage, 2 << 20), ("memory.stat", f"{cache} 4096")):
            (folder / name).write_text(f"{text}\n")
    monkeypatch.setattr(cgroups, "_ROOT", tmp_path)
    monkeypatch.setattr(cgroups, "_OWN_GROUPS", tmp_path / "own")
    assert memory.free_host_bytes() == (1 << 20) + 4096


def test_tasks_of_srun_that_cannot_meet_write_nothing(tmp_path):
    tasks = [{"SLURM_PROCID": str(rank), "SLURM_STEP_NUM_TASKS": "2"} for rank in range(2)]
    first, second = (gol("run", "glider", "-g", 4, "-o", "a.rle", env=task, cwd=tmp_path) for task in tasks)
    assert (first.returncode, "--mpi=pmix" in first.stderr, second.stderr, [*tmp_path.iterdir()]) == (2, True, "", [])
    assert gol("run", "glider", "-g", 4, env=tasks[1] | {"GOL_GPU_MPI": "0"}).returncode == 0


@pytest.mark.parametrize("arguments", ["render glider -o \u6ed1.png", "census beacon", "run \u6ed1.rle -g 0"])
def test_output_redirected_in_cp1252_spells_out_what_it_cannot_hold(tmp_path, monkeypatch, arguments):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    (tmp_path / "\u6ed1.rle").write_text("#N \u6ed1\no!", "utf-8")
    done = subprocess.run([*COMMAND, *arguments.split()], capture_output=True, cwd=tmp_path)
    assert (done.returncode, done.stderr, b"\\u6ed1.png" in done.stdout) == (0, b"", "render" in arguments)


def test_advice_fits_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert "needs none to step" in remedies.explain(Exception("wglCreateContextAttribsARB not found"))
    # cmd.exe does not know single quotes.
    assert [path for path in (ROOT / "gol_gpu").rglob("*.py") if "pip install '" in path.read_text("utf-8")] == []


def test_advice_fits_wayland_without_xwayland(monkeypatch, capsys):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    monkeypatch.setattr(window, "Window", lambda: 1 / 0)
    status, _, said = gol_here(capsys, "glider")
    assert (status, "XWayland" in said) == (3, True)


def test_so_it_does_where_display_is_set_but_empty(monkeypatch, capsys):
    def fail():
        raise RuntimeError("X11: Failed to open display")

    monkeypatch.setenv("DISPLAY", "")
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    monkeypatch.setattr(window, "Window", fail)
    assert "XWayland" in gol_here(capsys, "glider")[2]


def test_a_flag_that_looks_like_a_command_may_come_first(capsys):
    assert "density must be from 0 to 1" in gol_here(capsys, "--soup", 3)[2]
