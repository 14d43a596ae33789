"""Targets that look several steps ahead. The state at time t is number t."""

import math
from typing import Any

from tdcourse.questions.kind import DECIMALS, Several, Worked, kind
from tdcourse.questions.kinds.pools import ACTIONS, COSTS, GAMMAS, REWARDS, VALUES, learner, moved
from tdlib import Step
from tdlib.learners import NStepQLearning, NStepSarsa, NStepUncorrected, TreeBackup


def told(agent: Any, rewards: list[int], actions: list[int]) -> Any:
    """The agent, with those steps in its window. `actions` are A₁, A₂ and so on."""
    for t, reward in enumerate(rewards):
        agent.remember(Step(t, [0, *actions][t], reward, t + 1, next_action=actions[t]))
    return agent


@kind(
    7, gamma=GAMMAS, r=Several(4, REWARDS), q=Several(4, VALUES),
    table=[
        "t | 1 | 2 | 3 | 4",
        "R<sub>t</sub> | {r1} | {r2} | {r3} | {r4}",
        "Q(S<sub>t</sub>, A<sub>t</sub>) | {q1} | {q2} | {q3} | {q4}",
    ],
    working=[
        "G<sub>0:3</sub> = R₁ + γ R₂ + γ² R₃ + γ³ Q(S₃, A₃)",
        "= {r1} + {gamma} × {r2} + {gamma}² × {r3} + {gamma}³ × {q3} = {answer}",
    ],
)  # fmt: skip
def n_step_return(gamma: float, r: list[int], q: list[int]) -> Worked:
    def target(n: int) -> float:
        return told(learner(NStepSarsa, [0, *q], gamma=gamma, n=n), r[:n], [0] * n).target()

    answer = target(3)
    rewards = answer - gamma**3 * q[2]
    mistakes = {
        "no_bootstrap": rewards,
        "power_short": rewards + gamma**2 * q[2],
        "step_short": target(2),
        "step_long": target(4),
    }
    return Worked(answer, mistakes, {})


@kind(
    8, alpha=(0.2, 0.3), q=VALUES, g=VALUES,
    # The number of actions and ε, such that the best action's chance has one decimal.
    policy=[(2, 0.2), (2, 0.4), (2, 0.6), (3, 0.3), (3, 0.6), (4, 0.4)],
    working=[
        "b(A₁ | S₁) = b(A₂ | S₂) = 1 − {policy2} + {policy2} / {policy1} = {b}",
        "ρ = ρ₁ ρ₂ = 1 / {b}²",
        "Q(S₀, A₀) ← {q} + {alpha} × ({g} − {q}) / {b}² {equals} {answer}",
    ],
)  # fmt: skip
def importance_ratio(alpha: float, q: int, g: int, policy: tuple[int, float]) -> Worked:
    actions, epsilon = policy
    row = [0] + [-1] * (actions - 1)  # action 0 is the best, and adds nothing to the return
    settings = {"alpha": alpha, "gamma": 1, "epsilon": epsilon, "n": 3}
    agent = told(learner(NStepQLearning, [q, row, row, row], **settings), [g, 0, 0], [0, 0, 0])
    b = 1 / agent.ratios[0]
    agent.learn()
    mistakes = {
        "no_ratio": moved(q, alpha, g),
        "ratio_inverted": moved(q, alpha * b**2, g),
        "three_ratios": moved(q, alpha / b**3, g),
        "best_chance_short": moved(q, alpha / (1 - epsilon) ** 2, g),
    }
    answer = agent.q[0, 0]
    is_exact = math.isclose(answer, round(answer, DECIMALS))
    return Worked(answer, mistakes, {"b": b, "equals": "=" if is_exact else "≈"})


@kind(
    8, gamma=GAMMAS, r=Several(3, COSTS), q=Several(6, VALUES),
    table=[
        "t | 1 | 2 | 3",
        "R<sub>t</sub> | {r1} | {r2} | {r3}",
        "Q(S<sub>t</sub>, a₁) | {q1} | {q3} | {q5}",
        "Q(S<sub>t</sub>, a₂) | {q2} | {q4} | {q6}",
    ],
    working=[
        "π(A₁ | S₁) = 1, π(A₂ | S₂) = 0",
        "G = R₁ + γ R₂ + γ² max Q(S₂, ·) = {r1} + {gamma} × {r2} + {gamma}² × {best} = {answer}",
    ],
)  # fmt: skip
def tree_backup(gamma: float, r: list[int], q: list[int]) -> Worked:
    rows = [q[0:2], q[2:4], q[4:6]]
    actions = [rows[0].index(max(rows[0])), rows[1].index(min(rows[1])), 0]

    def target(method: type, n: int) -> float:
        return told(learner(method, [0, *rows], gamma=gamma, n=n), r[:n], actions).target()

    mistakes = {
        "not_cut": target(NStepUncorrected, 3),
        "cut_early": target(NStepUncorrected, 1),
        "explored_value": target(NStepSarsa, 2),
        "nothing_at_cut": r[0] + gamma * r[1],
    }
    shown = {"a": [ACTIONS[action] for action in actions], "best": max(rows[1])}
    return Worked(target(TreeBackup, 3), mistakes, shown)
