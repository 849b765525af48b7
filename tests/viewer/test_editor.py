"""The viewer's behaviour, with no window."""

import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from helpers import GLIDER, moved, points

from gol_gpu import Life, Pattern
from gol_gpu.api.life import simulation_of
from gol_gpu.render.camera import Camera
from gol_gpu.viewer.actions import ACTIONS, press_key
from gol_gpu.viewer.editor import Editor


def editing(life, speed=60):
    """Cell (0, 0) is at the top left, and a cell is 10 pixels."""
    return Editor(simulation_of(life), Camera(800, 600, Fraction(40), Fraction(30), Fraction(10)), speed)


def drag(editor, *cells):
    editor.move((10 * cells[0][0] + 5, 10 * cells[0][1] + 5))
    editor.press()
    for x, y in cells[1:]:
        editor.move((10 * x + 5, 10 * y + 5))
    editor.release()


def play(editor, seconds):
    for frame in range(round(seconds * 100) + 1):
        editor.tick(frame / 100, budget=1)


def test_a_click_toggles_and_a_drag_draws_or_erases_without_gaps():
    with Life() as life:
        editor = editing(life)
        drag(editor, (3, 3))
        assert points(life) == {(3, 3)}
        drag(editor, (3, 3))
        assert life.is_empty
        drag(editor, (0, 0), (70, 23))
        cells = life.to_pattern().cells()
        assert (cells[0].tolist(), cells[-1].tolist(), len(cells)) == ([0, 0], [70, 23], 71)
        assert np.abs(np.diff(cells, axis=0)).max() == 1
        drag(editor, (0, 0), (70, 23))
        assert life.is_empty


@pytest.mark.parametrize(("grid", "beyond"), [("T9,9", {(0, 2), (1, 2)}), ("K9,9*", {(0, 6), (1, 6)}), ("P9,9", set())])
def test_a_stroke_wraps_as_the_topology_does(grid, beyond):
    with Life(rule=f"B3/S23:{grid}") as life:
        editor = editing(life)
        drag(editor, (20, 20))
        drag(editor, (8, 2), (10, 2))
        assert points(life) == {(8, 2)} | beyond


def test_stamps_turn_flip_and_stay_until_escape():
    with Life() as life:
        editor = editing(life)
        for key in "p>x":
            press_key(editor, key)
        drag(editor, (11, 11))
        assert points(life) == moved(points(Pattern.load("glider").rotated(1).flipped("x")), 10, 10)
        press_key(editor, "Escape")
        drag(editor, (30, 30))
        assert life.population == 6


def test_what_cannot_be_done_becomes_a_message():
    with Life(width=5, height=5) as life:
        editor = editing(life)
        editor.choose_stamp("pulsar")
        drag(editor, (2, 2))
        assert ("13x13" in editor.message, life.is_empty) == (True, True)
    with Life(rule="B2/S", memory_limit=200_000) as life:
        life.stamp(np.ones((2, 2)))
        editor = editing(life, speed=math.inf)
        press_key(editor, "Enter")
        play(editor, 1)
        assert ("memory limit" in editor.message, editor.playback.running) == (True, False)


@pytest.mark.parametrize(("keys", "rate"), [("", 60), ("+", 120), ("--", 20), ("+++++", 2000)])
def test_it_runs_at_the_speed_chosen(keys, rate):
    with Life.from_pattern("glider", width=32, height=32) as life:
        editor = editing(life)
        for key in ("Enter", *keys):
            press_key(editor, key)
        play(editor, 2)
        assert life.generation == pytest.approx(2 * rate, abs=1)
        assert editor.playback.rate == pytest.approx(rate, rel=0.05)


def test_a_fast_run_keeps_to_passes_that_let_tiles_sleep():
    with Life.from_pattern("glider") as life:
        editor = editing(life, speed=5000)
        press_key(editor, "Enter")
        play(editor, 0.13)
        assert life.generation == 650 // 12 * 12


def test_space_pauses_and_then_steps_and_a_run_can_have_an_end():
    with Life.from_pattern("glider") as life:
        editor = editing(life)
        for key in ["Enter"] + ["Space"] * 5:
            press_key(editor, key)
        play(editor, 1)
        assert (points(life), editor.playback.idle_seconds) == (moved(GLIDER, 1, 1), math.inf)
        press_key(editor, "Enter")
        editor.playback.stop_at = 11
        play(editor, 1)
        assert (life.generation, editor.playback.running) == (11, False)


def test_auto_fit_follows_until_the_camera_is_moved_by_hand():
    with Life.from_pattern("glider") as life:
        editor, simulation = editing(life), simulation_of(life)
        press_key(editor, "t")
        for follows in (True, True, False):
            life.step(1000)
            editor.follow(simulation.survey().bounds)
            assert editor.camera.visible.covers(simulation.survey().bounds) == follows
            assert ("out of view" in editor.notice) == (not follows)
            if life.generation == 2000:
                press_key(editor, "Left")


def test_a_bounded_board_cannot_be_lost_from_view():
    with Life(width=100, height=100) as life:
        editor = editing(life)
        editor.grab(True)
        editor.move((10**6, -(10**6)))
        editor.scroll(-500)
        assert editor.camera.visible.overlap(simulation_of(life).topology.rect)
        assert editor.camera.scale >= 1


def test_every_key_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "viewer.md").read_text("utf-8")
    keys = [key for group in ACTIONS.values() for action in group for key in action.keys]
    assert len(keys) == len(set(keys))
    assert [key for key in keys if f"`{key}`" not in manual] == []
