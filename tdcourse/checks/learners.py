"""Questions answered by a learner: replay its own trajectory, and demand the same table."""

import contextlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from tdcourse.checks.diagnosis import diagnose, instead_of_drawing
from tdcourse.checks.exploration import (
    coin_mistake,
    count_line,
    exploration_mistake,
    is_inverted,
    slip_from_greedy,
)
from tdcourse.checks.mistakes import Known
from tdcourse.checks.probes import coin_probes, cut_probes, exploration_probes
from tdcourse.checks.question import (
    STOPPED,
    TOLERANCE,
    Json,
    Mistake,
    Question,
    list_of,
    shown,
    standing,
    to_array,
    whole_numbers,
)
from tdcourse.checks.recording import arguments_of, recording_env, shared_dice
from tdcourse.checks.replay import Replay, Rule, Run, replay
from tdcourse.checks.running import Fault, traced_by
from tdcourse.checks.tables import read_tables
from tdcourse.checks.trials import episodes_of, length_of, rows_of, with_fresh_rewards
from tdcourse.checks.words import text_in

MISSTEPS = ("invalid_action", "stepped_past_end", "episode_abandoned", "wrong_episode_count")
REPLAYED = ("replay", "cut")  # the roles of trials


@dataclass(frozen=True)
class LearnerQuestion(Question):
    rule: Rule
    trials: Callable[[Generator], list[Json]]
    known: Known

    takes_function = True
    may_call = ("tdlib.policy", "tdlib.targets")

    def pose(self, rng: Generator) -> Json:
        fixed = standing()
        trials = self.trials(fixed)
        fresh = [with_fresh_rewards(rng, trial) for trial in trials[4:8]]
        n = trials[0]["arguments"].get("n", 0)
        probes = coin_probes(fixed) if self.rule.tables == 2 else cut_probes(fixed, n)
        if n:  # a cut step fills a window of one, and leaves a longer one pending
            probes += cut_probes(fixed, 1)
        probes += exploration_probes(fixed, n)
        return [*trials, *map(self.rule.as_probe, probes), *fresh]

    def attempt(self, problem: Json, answer: Any) -> Json:
        had_gymnasium = "gymnasium" in sys.modules
        try:
            with shared_dice(problem[0]["seed"], answer, even_if_seeded=False):
                return self.run_trials(problem, answer)
        except Exception:
            if had_gymnasium or "gymnasium" not in sys.modules:
                raise
        # The answer imported Gymnasium as it ran, so only now can it be given a real Env.
        return self.attempt(problem, answer)

    def run_trials(self, problem: Json, answer: Any) -> Json:
        """Which misstep comes first is chance, so all trials are run and the gravest is told."""
        result, missteps = [], set()
        for trial in problem:
            try:
                result.append(self.run_trial(trial, answer))
            except (Fault, Exception) as error:
                is_misstep = isinstance(error, Fault) and str(error) in MISSTEPS
                if trial["role"] == "fresh":
                    result.append(STOPPED)
                elif is_misstep:
                    missteps.add(str(error))
                elif "invalid_action" not in missteps:  # which is then the likely cause
                    raise
        if missteps:
            raise Fault(min(missteps, key=MISSTEPS.index))
        return result

    def run_trial(self, trial: Json, answer: Any) -> Json:
        is_loaded = any("draw" in episode for episode in trial["episodes"])
        loaded = shared_dice(trial["seed"], answer, even_if_seeded=True)
        # Watching for borrowed code doubles the time. The trials that are only counted hold most
        # of the steps, and borrowing in them alone would spare the student no update rule.
        watch = sys.gettrace() if trial["role"] in (*REPLAYED, "fresh") else None
        with loaded if is_loaded else contextlib.nullcontext() as dice, traced_by(watch):
            env = recording_env(trial, dice)
            returned = answer(env, **arguments_of(trial), rng=np.random.default_rng(trial["seed"]))
        tables = read_tables(returned, self.rule.tables, rows_of(trial), trial["actions"])
        return [env.recorded_actions(), tables]

    def judge(self, problem: Json, result: Json, lang: str) -> None:
        records = list(zip(problem, list_of(result, len(problem)), strict=True))
        self.judge_runs([self.read_run(*x) for x in records if x[0]["role"] != "fresh"], lang)
        for run in (self.read_run(*x) for x in records if x[0]["role"] == "fresh"):
            if not (outcome := replay(self.rule, run)).matches:
                raise Mistake("wrong_update", self.describe(run, outcome, lang))

    def judge_runs(self, runs: list[Run], lang: str) -> None:
        probe = {run.role: run for run in runs}
        # The other probes are only counted: a search over that many coin flips would not end.
        replays = self.judge_updates([run for run in runs if run.role in REPLAYED], lang)
        if is_inverted(probe["never"], probe["half"], probe["always"]):
            raise Mistake("epsilon_inverted", count_line(probe["always"], lang))
        if detail := first_slip(replays, lang) or slip_from_greedy(probe["never"], lang):
            raise Mistake("not_greedy" if self.rule.tables == 1 else "not_greedy_on_sum", detail)
        if mistake := exploration_mistake(probe["half"], probe["always"], probe["edges"], lang):
            raise mistake
        if self.rule.next_value == "played" and (habit := instead_of_drawing(self.rule, runs)):
            raise Mistake("no_draw_at_truncation", text_in(lang, habit))
        if self.rule.tables == 2:
            bandits = [probe["half"], probe["always"]]
            if mistake := coin_mistake(probe["coin"], probe["loaded_coin"], bandits, lang):
                raise mistake

    def judge_updates(self, runs: list[Run], lang: str) -> list[tuple[Run, Replay]]:
        replays = [(run, replay(self.rule, run)) for run in runs]
        if wrong := [(run, outcome) for run, outcome in replays if not outcome.matches]:
            run, outcome = min(wrong, key=lambda pair: length_of(pair[0].trial))
            first, *also = diagnose(self.rule, self.known, [run for run, _ in wrong], runs)
            raise Mistake(first, self.describe(run, outcome, lang), also)
        return replays

    def read_run(self, trial: Json, record: Json) -> Run:
        if record == STOPPED:
            raise Mistake("raised_error")
        actions, tables = list_of(record, 2)
        actions = whole_numbers(actions, length_of(trial), trial["actions"])
        values = to_array(tables)
        if values.shape != (self.rule.tables, rows_of(trial), trial["actions"]):
            one = "not_the_weights" if "tiles" in trial else "not_a_table"
            raise Mistake(one if self.rule.tables == 1 else "not_two_tables")
        if not np.isfinite(values).all():
            raise Mistake("not_finite")
        flat = tuple(values.transpose(1, 0, 2).ravel().tolist())
        return Run(trial, actions, episodes_of(trial, actions), flat)

    def describe(self, run: Run, outcome: Replay, lang: str) -> str:
        """The transitions of a run, and the entries on which the tables differ."""
        lines = transitions(run, len(run.actions), lang)
        if self.rule.tables == 2:
            lines.append(text_in(lang, "nearest_coins"))
        if run.trial["arguments"].get("planning"):
            lines.append(text_in(lang, "nearest_plans"))
        name = "w" if "tiles" in run.trial else "Q"
        expected, theirs = run._replace(table=outcome.table).tables, run.tables
        for table, state, action in np.argwhere(abs(expected - theirs) > TOLERANCE)[:4]:
            index = table, state, action
            entry = f"{name}{table + 1 if self.rule.tables == 2 else ''}[{state}, {action}]"
            values = {"expected": shown(expected[index]), "theirs": shown(theirs[index])}
            lines.append(text_in(lang, "difference", what=entry, **values))
        return "\n".join(lines)


def first_slip(replays: list[tuple[Run, Replay]], lang: str) -> str | None:
    """The shortest way to an action that was not greedy with ε = 0, if there is one."""
    slips = [(run, steps) for run, (_, _, steps) in replays if steps < len(run.actions)]
    if not slips:
        return None
    run, steps = min(slips, key=lambda pair: pair[1])
    return "\n".join([*transitions(run, steps + 1, lang), text_in(lang, "last_not_greedy")])


def transitions(run: Run, count: int, lang: str) -> list[str]:
    settings = ", ".join(f"{key}={value}" for key, value in run.trial["arguments"].items())
    lines = [text_in(lang, "smallest_case", settings=settings)]
    for step in run.steps[:count]:
        flags = ", terminated" * step.terminated + ", truncated" * step.truncated
        reward = shown(step.reward)
        state, landing = f"s={step.state}", f"s′={step.next_state}"
        if tiles := run.trial.get("tiles"):
            state = f"features(s)={tiles[step.state]}"
            landing = f"features(s′)={tiles[step.next_state]}"
        lines.append(f"  {state}, a={step.action} → r={reward}, {landing}{flags}")
    return lines
