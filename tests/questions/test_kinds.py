"""Each kind against the book's formulas, written again here in exact fractions."""

import bisect
import functools
import re
from fractions import Fraction
from itertools import combinations, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdcourse.questions.kind import NEIGHBOURS, TOLERANCE
from tdcourse.questions.kinds import KINDS
from tdcourse.questions.wording import fill, wording, written
from tdcourse.words import LANGUAGES, words

every_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


def exact(value):
    if isinstance(value, list | tuple):
        return [exact(each) for each in value]
    return "₁₂₃₄₅".index(value[1]) if isinstance(value, str) else Fraction(str(value))


def total(weights, values):
    return sum(weight * value for weight, value in zip(weights, values, strict=True))


def discounted(gamma, terms):
    return sum(gamma**k * term for k, term in enumerate(terms))


def update(q, alpha, gamma, r, value, **wrong_values):
    def toward(target):
        return (1 - alpha) * q + alpha * target

    return {name: toward(r + gamma * each) for name, each in wrong_values.items()} | {
        "answer": toward(r + gamma * value),
        "no_discount": toward(r + value),
        "only_target": r + gamma * value,
        "nothing_subtracted": q + alpha * (r + gamma * value),
    }


def soft(row, epsilon):
    """The mean under ε-greedy, and under the policy that explores only among the others."""
    m, best = len(row), row.index(max(row))
    right = [epsilon / m + (1 - epsilon) * (a == best) for a in range(m)]
    wrong = [1 - epsilon if a == best else epsilon / (m - 1) for a in range(m)]
    return total(right, row), total(wrong, row)


class Formulas:
    def discounted_return(gamma, r):
        return dict(
            answer=discounted(gamma, r[1:]),
            no_discount=discounted(1, r[1:]),
            first_discounted=discounted(gamma, [0, *r[1:]]),
            from_the_start=discounted(gamma, r),
            backwards=discounted(gamma, r[:0:-1]),
        )

    def value_iteration(gamma, p, r, v):
        def q(gamma, p):
            y = [reward + gamma * value for reward, value in zip(r, v, strict=True)]
            return [p[a] * y[2 * a] + (1 - p[a]) * y[2 * a + 1] for a in (0, 1)]

        return dict(
            answer=max(q(gamma, p)),
            mean_of_actions=sum(q(gamma, p)) / 2,
            equal_chances=max(q(gamma, [Fraction(1, 2)] * 2)),
            best_outcome=max(q(gamma, [0, 0]) + q(gamma, [1, 1])),
            no_discount=max(q(1, p)),
        )

    def epsilon_greedy(epsilon, visits, values, best):
        exploits, explores = visits * (1 - epsilon), visits * epsilon
        return dict(
            answer=exploits / 2 + explores / 5,
            only_exploiting=exploits / 2,
            only_exploring=explores / 5,
            tie_ignored=exploits + explores / 5,
            all_shared=exploits / 2 + explores / 10,
        )

    def td_prediction(alpha, gamma, r, v):
        backwards = v[0] + alpha * (v[0] - r - gamma * v[1])
        return update(v[0], alpha, gamma, r, v[1]) | dict(wrong_way=backwards)

    def sarsa(alpha, gamma, r, q, row, a, next_a):
        return update(q, alpha, gamma, r, row[next_a], took_maximum=max(row), same_action=row[a])

    def q_learning(alpha, gamma, r, q, row, a, next_a):
        wrong = dict(took_next_action=row[next_a], took_minimum=min(row))
        return update(q, alpha, gamma, r, max(row), **wrong)

    def cliff_edge(epsilon, safe, fall):
        value, among_others = soft([*safe, fall], epsilon)
        return dict(
            answer=value - 1,
            never_explores=max(safe) - 1,
            explores_others=among_others - 1,
            always_falls=total([1 - epsilon, epsilon], [max(safe), fall]) - 1,
            no_reward=value,
        )

    def expected_sarsa(alpha, gamma, epsilon, r, q, row, a):
        value, among_others = soft(row, epsilon)
        wrong = dict(took_maximum=max(row), plain_mean=sum(row) / 3, explores_others=among_others)
        return update(q, alpha, gamma, r, value, **wrong)

    def n_step_return(gamma, r, q):
        return dict(
            answer=discounted(gamma, [*r[:3], q[2]]),
            no_bootstrap=discounted(gamma, r[:3]),
            power_short=discounted(gamma, [*r[:2], r[2] + q[2]]),
            step_short=discounted(gamma, [*r[:2], q[1]]),
            step_long=discounted(gamma, [*r, q[3]]),
        )

    def importance_ratio(alpha, q, g, policy):
        m, epsilon = policy
        b = 1 - epsilon * (m - 1) / m
        ratios = dict(answer=b**-2, no_ratio=1, ratio_inverted=b**2, three_ratios=b**-3)
        ratios["best_chance_short"] = (1 - epsilon) ** -2
        return {name: q + alpha * rho * (g - q) for name, rho in ratios.items()}

    def tree_backup(gamma, r, q):
        return dict(
            answer=discounted(gamma, [*r[:2], max(q[2:4])]),
            not_cut=discounted(gamma, [*r, max(q[4:])]),
            cut_early=r[0] + gamma * max(q[:2]),
            explored_value=discounted(gamma, [*r[:2], min(q[2:4])]),
            nothing_at_cut=discounted(gamma, r[:2]),
        )

    def contraction(gamma, q, best):
        errors = [mine - true for mine, true in zip(q, best, strict=True)]
        return dict(
            answer=gamma**3 * max(map(abs, errors)),
            signed_error=gamma**3 * max(errors),
            mean_error=gamma**3 * sum(map(abs, errors)) / 4,
            one_sweep=gamma * max(map(abs, errors)),
            gap_of_maxima=gamma**3 * abs(max(q) - max(best)),
        )

    def double_q_learning(alpha, gamma, r, q, one, two):
        (own, judged), (other, swapped) = (
            max(zip(*tables, strict=True)) for tables in [(one, two), (two, one)]
        )
        return update(q, alpha, gamma, r, judged, one_table=own, other_table=other, swapped=swapped)

    def truncation(alpha, gamma, q, r, best):
        futures = dict(
            answer=(1, 0), truncated_as_end=(0, 0), end_ignored=(1, 1), flags_swapped=(0, 1)
        )
        weights = [(1 - alpha) ** 2, (1 - alpha) * alpha, alpha]
        return {
            name: total(weights, [q, *(r[k] + gamma * counts[k] * best[k] for k in (0, 1))])
            for name, counts in futures.items()
        }

    def dqn_loss(gamma, r, q, online, frozen):
        def loss(value):
            return (r + gamma * value - q) ** 2 / 2

        return dict(
            answer=loss(max(frozen)),
            online_target=loss(max(online)),
            double_target=loss(max(zip(online, frozen, strict=True))[1]),
            no_half=2 * loss(max(frozen)),
            target_for_loss=r + gamma * max(frozen),
        )

    def lambda_return(lam, r, q):
        def recursive(lam):
            return r[0] + (1 - lam) * q[0] + lam * (r[1] + (1 - lam) * q[1] + lam * r[2])

        g = [recursive(0), r[0] + r[1] + q[1], recursive(1)]
        return dict(
            answer=recursive(lam),
            tail_lost=recursive(lam) - lam**3 * g[2],
            unscaled=discounted(lam, g),
            lambda_reversed=recursive(1 - lam),
            mean_of_returns=sum(g) / 3,
        )

    def accumulating_trace(alpha, fading, q, delta):
        decay = fading[0] * fading[1]
        traces = dict(
            answer=discounted(decay, [0, 1, 0, 1]),  # visits one and three steps ago
            replacing=decay,
            lambda_alone=discounted(fading[1], [0, 1, 0, 1]),
            faded_early=discounted(decay, [0, 0, 1, 0, 1]),
            not_faded=discounted(decay, [1, 0, 1]),
        )
        return {name: q + alpha * delta * trace for name, trace in traces.items()}

    def watkins_cut(alpha, fading, q, delta):
        decay = fading[0] * fading[1]
        return dict(
            answer=q + alpha * discounted(decay, delta[:2]),
            trace_not_cut=q + alpha * discounted(decay, delta),
            trace_cut_early=q + alpha * delta[0],
            lambda_alone=q + alpha * discounted(fading[1], delta[:2]),
        )

    def dyna_q(alpha, gamma, q, seen, r):
        def planned(reward, value=(1 - alpha) * q[1] + alpha * r):
            return update(q[0], alpha, gamma, reward, value)

        return dict(
            answer=planned(seen[-1])["answer"],
            stale_value=planned(seen[-1], q[1])["answer"],
            first_outcome=planned(seen[0])["answer"],
            mean_outcome=planned(sum(seen) / 2)["answer"],
            only_target=planned(seen[-1])["only_target"],
        )

    def active_tiles(x, w):
        def value(shift):
            tiles = [(k, j) for k in range(3) for j in range(5)]
            return sum(w[5 * k + j] for k, j in tiles if 0 < x - (6 * j - shift * k) < 6)

        return dict(
            answer=value(2),
            no_shift=value(0),
            shift_reversed=value(-2),
            mean_of_weights=value(2) / 3,
        )

    def semi_gradient_sarsa(alpha, gamma, r, w, next_w):
        target = r + gamma * sum(next_w)
        return dict(
            answer=w[0] + alpha / 3 * (target - sum(w)),
            step_not_shared=w[0] + alpha * (target - sum(w)),
            own_weight=w[0] + alpha / 3 * (target - w[0]),
            own_tiling=w[0] + alpha / 3 * (r + gamma * next_w[0] - w[0]),
            value_for_weight=sum(each + alpha / 3 * (target - sum(w)) for each in w),
        )


@functools.cache
def many(kind):
    return list(islice(kind.variants("many"), 2000))


@every_kind
@settings(max_examples=20)
@given(seed=st.text(max_size=5), drill=st.booleans())
def test_the_answer_and_each_mistake_follow_their_formulas(kind, seed, drill):
    variant = next(kind.variants(seed, drill=drill))
    givens = {name: exact(value) for name, value in variant.givens.items()}
    expected = getattr(Formulas, kind.name.replace("-", "_"))(**givens)
    found = {"answer": variant.answer, **variant.mistakes}
    assert found == pytest.approx({name: float(each) for name, each in expected.items()}, abs=6e-5)
    is_rounded = (expected["answer"] * 10_000).denominator > 1
    assert is_rounded == ("≈" in fill(kind.working[-1], variant))
    assert not is_rounded or kind.name == "importance-ratio"  # the only one that divides


@pytest.mark.parametrize(("epsilon", "ending"), [(0.4, "= 18"), (0.6, "≈ 19.5306")])
def test_a_solution_says_about_only_of_a_rounded_answer(epsilon, ending):
    kind = KINDS["importance-ratio"]
    variant = kind.variant(alpha=0.2, q=13, g=29, policy=(2, epsilon))
    assert fill(kind.working[-1], variant).endswith(ending)


@every_kind
def test_there_are_thousands_of_variants_and_no_value_is_ambiguous(kind):
    says = wording(kind, LANGUAGES[0])
    assert len({fill(says.question, variant) for variant in many(kind)}) == 2000
    for variant in many(kind):
        values = [variant.answer, *variant.mistakes.values()]
        assert min(abs(one - other) for one, other in combinations(values, 2)) > 2 * TOLERANCE
        assert abs(variant.answer) < 1000  # so a comma in it is a decimal mark
        assert len(variant.mistakes) <= 6  # the key's columns


@every_kind
def test_neither_guessing_nor_copying_pays(kind):
    answers = [variant.answer for variant in many(kind)]
    ordered = sorted(answers)
    best_guess = max(
        bisect.bisect(ordered, a + 2.01 * TOLERANCE) - n for n, a in enumerate(ordered)
    )
    assert best_guess / len(answers) < 0.03
    for apart in range(1, NEIGHBOURS):
        pairs = zip(answers, answers[apart:], strict=False)
        assert min(abs(one - other) for one, other in pairs) > 2 * TOLERANCE


@every_kind
def test_no_exam_holds_a_drill(kind):
    says = wording(kind, LANGUAGES[0])
    drills = {fill(says.question, each) for each in islice(kind.variants("many", drill=True), 200)}
    assert not drills & {fill(says.question, variant) for variant in many(kind)}


def evaluated(text):
    """The value of one side of an equation, or None if it has symbols."""
    signs = {"−": "-", "×": "*", "²": "**2", "³": "**3", "⌊": "(", "⌋": ")//1"}
    text = re.split("[←:]", text)[-1].translate(str.maketrans(signs))
    return eval(text) if re.fullmatch(r"([-+*/()., 0-9]|max)+", text) else None


@every_kind
def test_the_worked_solution_adds_up_and_ends_at_the_answer(kind):
    for variant in many(kind)[:50]:
        for line in kind.working:
            sides = [evaluated(side) for side in re.split("[=≈]", fill(line, variant))]
            numbers = [side for side in sides if side is not None]
            assert max(numbers, default=0) - min(numbers, default=0) < 6e-5, line
        assert len(numbers) > 1
        assert numbers[-1] == variant.answer


@every_kind
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_question_gives_every_number_that_it_needs(kind, language):
    variant, says = many(kind)[0], wording(kind, language)
    shown = re.findall(r"−?[\d.]*\d|a[₁-₅]", fill(says.question, variant))
    for name, value in variant.givens.items():
        if (kind.name, name) != ("epsilon-greedy", "best"):  # the table shows the tie
            for each in value if isinstance(value, list | tuple) else [value]:
                assert written(each) in shown, name
    assert "{" not in fill(says.question + says.solution, variant)


def test_every_chapter_has_a_kind_and_every_text_is_used():
    says = words("questions", LANGUAGES[0])
    assert {kind.chapter for kind in KINDS.values()} == set(range(1, 16))
    assert says["kind"].keys() == KINDS.keys()
    assert says["mistake"].keys() == {m for kind in KINDS.values() for m in many(kind)[0].mistakes}
