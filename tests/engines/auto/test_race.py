"""The choice between two make-believe engines, on a make-believe clock."""

import pytest

from gol_gpu.engines.auto.race import Race


def seconds_for(job, speeds, moving_seconds=0.01):
    """Each of `speeds` gives generations per second, from the generation and the seconds since it took over."""
    race, engine, done, clock, took_over = Race(), 0, 0, 0.0, 0.0
    while done < job:
        if race.is_trial_lost:
            race.end_trial(moving_seconds)
            engine, clock, took_over = 1 - engine, clock + moving_seconds, clock
        elif race.is_trial_due and race.can_afford_trial(job - done, moving_seconds):
            race.begin_trial(job - done, moving_seconds)
            engine, clock, took_over = 1 - engine, clock + moving_seconds, clock
        elif race.is_trial_due:
            race.end_trial()
        speed = speeds[engine](done, clock - took_over)
        made = min(job - done, int(speed * min(race.slice_seconds, 0.1)))
        seconds = made / speed if made else 0.02
        race.note(made, seconds)
        done, clock = done + made, clock + seconds
    return clock


@pytest.mark.parametrize("rival_speed", [1, 1000, 4000, 9000])
@pytest.mark.parametrize("moving_seconds", [0.003, 0.02, 1])
def test_a_slower_engine_costs_less_than_a_tenth(rival_speed, moving_seconds):
    speeds = (lambda *_: 10_000), (lambda *_: rival_speed)
    for job_seconds in (0.1, 0.5, 1, 3, 10, 100, 1000):
        assert seconds_for(int(job_seconds * 10_000), speeds, moving_seconds) < 1.1 * job_seconds


def test_an_engine_that_needs_long_to_learn_gets_its_chance():
    assert seconds_for(2**100, ((lambda *_: 1000), (lambda _, seconds: 1 if seconds < 5 else 2.0**100))) < 100


def test_the_board_comes_back_when_the_first_engine_is_faster_again():
    def second(generation, _):
        return 100_000 if generation < 100_000 else 100

    # Alone, the first would take 200 s and the second 1,000.
    assert seconds_for(200_000, ((lambda *_: 1000), second)) < 125


def test_a_board_that_has_cooled_gets_another_trial():
    def first(generation, _):
        return 1000 if generation < 6000 else 3000

    def second(generation, _):
        return 400 if generation < 6000 else 100_000

    # Alone, the first would take 12 s.
    assert seconds_for(24_000, (first, second), moving_seconds=0.05) < 11


def test_an_engine_is_not_judged_before_it_has_a_speed():
    race = Race()
    for generations in (0, 0, 1, 0):
        race.note(generations, seconds=5)  # as when its shaders are being compiled
        assert not race.is_trial_due
    race.note(100, seconds=1)
    assert race.is_trial_due
    assert race.forecast(100) < 10
