"""The corpus for the book's last part: traces, planning and tiles."""

from .corpus import FAIR_TIES, PICK, Answer

SARSA = Answer("sarsa_lambda", "an array of traces", PICK + """
def sarsa_lambda(env, *, lam, keep, episodes, alpha, gamma, epsilon, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    z = np.zeros_like(Q)
    for _ in range(episodes):
        z[:] = 0
        s, _ = env.reset()
        a, done = pick(Q[s], epsilon, rng), False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            a2 = pick(Q[s2], epsilon, rng)
            delta = r + gamma * (not term) * Q[s2, a2] - Q[s, a]
            z[s, a] = keep * z[s, a] + 1
            Q += alpha * delta * z
            z *= gamma * lam
            s, a, done = s2, a2, term or trunc
    return Q
""")  # fmt: skip

WATKINS = Answer("q_lambda", "judges the action before updating", PICK + """
def q_lambda(env, *, lam, episodes, alpha, gamma, epsilon, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    z = np.zeros_like(Q)
    for _ in range(episodes):
        z[:] = 0
        s, _ = env.reset()
        a, done = pick(Q[s], epsilon, rng), False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            a2 = pick(Q[s2], epsilon, rng)
            greedy = Q[s2, a2] == Q[s2].max()
            delta = r + gamma * (not term) * Q[s2].max() - Q[s, a]
            z[s, a] += 1
            Q += alpha * delta * z
            z *= gamma * lam * greedy
            s, a, done = s2, a2, term or trunc
    return Q
""")  # fmt: skip

DYNA = Answer("dyna_q", "a dict, drawn by pair", PICK + """
def dyna_q(env, *, planning, episodes, alpha, gamma, epsilon, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    model = {}
    for _ in range(episodes):
        s, done = env.reset()[0], False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            Q[s, a] += alpha * (r + gamma * (not term) * Q[s2].max() - Q[s, a])
            model[s, a] = r, s2, term
            done = term or trunc
            for _ in range(planning):
                x, b = list(model)[rng.integers(len(model))]
                gain, y, end = model[x, b]
                Q[x, b] += alpha * (gain + gamma * (not end) * Q[y].max() - Q[x, b])
            s = s2
    return Q
""")  # fmt: skip

LINEAR = Answer("semi_gradient_sarsa", "indices", PICK + """
def semi_gradient_sarsa(env, *, features, size, episodes, alpha, gamma, epsilon, rng):
    w = np.zeros((size, env.action_space.n))
    for _ in range(episodes):
        f = features(env.reset()[0])
        a, done = pick(w[f].sum(0), epsilon, rng), False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            f2 = features(s2)
            a2 = pick(w[f2].sum(0), epsilon, rng)
            target = r + gamma * (not term) * w[f2, a2].sum()
            w[f, a] += alpha / len(f) * (target - w[f, a].sum())
            f, a, done = f2, a2, term or trunc
    return w
""")  # fmt: skip

SWEEP = Answer("expected_sweep", "lists of targets", """
def expected_sweep(q, states, actions, rewards, next_states, terminated, gamma):
    seen, new = {}, q.copy()
    for s, a, r, s2, end in zip(states, actions, rewards, next_states, terminated):
        seen.setdefault((s, a), []).append((r, s2, end))
    for pair, steps in seen.items():
        new[pair] = sum(r + gamma * (not end) * q[s2].max() for r, s2, end in steps) / len(steps)
    return new
""")  # fmt: skip

TILES = Answer("active_tiles", "loops", """
import math

def active_tiles(x, low, high, tilings, tiles):
    rows = []
    for k in range(tilings):
        row = k
        for d in range(len(x)):
            width = (high[d] - low[d]) / tiles[d]
            u = min(max((x[d] - low[d]) / width, 0), tiles[d])
            row = row * (tiles[d] + 1) + math.floor(u + k * (2 * d + 1) / tilings % 1)
        rows.append(row)
    return rows
""")  # fmt: skip

RAVEL = Answer("active_tiles", "ravel_multi_index", """
import numpy as np

def active_tiles(x, low, high, tilings, tiles):
    k = np.arange(tilings)
    shifts = np.outer(2 * np.arange(len(x)) + 1, k) % tilings / tilings
    u = (np.clip(x, low, high) - low) / (high - low) * tiles
    return np.ravel_multi_index((k, *(u[:, None] + shifts).astype(int)), (tilings, *tiles + 1))
""")  # fmt: skip


def lines(*statements):
    """As they stand in the loop of steps."""
    return "\n            ".join(statements)


MARK, UPDATE, DECAY = "z[s, a] = keep * z[s, a] + 1", "Q += alpha * delta * z", "z *= gamma * lam"
JUDGE, CUT = "greedy = Q[s2, a2] == Q[s2].max()", "z *= gamma * lam * greedy"
INDEX = "rng.integers(len(model))"
DRAW = f"x, b = list(model)[{INDEX}]"
STORE = "model[s, a] = r, s2, term"
ANY_PAIR = "x, b = rng.integers(len(Q)), rng.integers(len(Q[0]))"
EVERY_VISIT = (
    "model = {}",
    "model, log = {}, []",
    STORE,
    STORE + "; log.append((s, a, r, s2, term))",
)
MOVE = "w[f, a] += alpha / len(f) * (target - w[f, a].sum())"

RIGHT = [
    SARSA,
    SARSA.restyle("decays first, in float32", lines(MARK, UPDATE, DECAY),
                  lines(DECAY, MARK, UPDATE), "space.n))", "space.n), 'float32')"),
    Answer("sarsa_lambda", "dicts, and tiny traces dropped", """
import random
from collections import defaultdict

def sarsa_lambda(env, lam, keep, episodes, alpha, gamma, epsilon, rng):
    Q, actions = defaultdict(float), range(env.action_space.n)
    def policy(s):
        explores = random.random() < epsilon
        return random.choice(actions) if explores else max(actions, key=lambda a: Q[s, a])
    for _ in range(episodes):
        s, _ = env.reset()
        pair, z = (s, policy(s)), {}
        while True:
            s, r, term, trunc, _ = env.step(pair[1])
            after = None if term else (s, policy(s))
            delta = r - Q[pair] + (gamma * Q[after] if after else 0)
            z[pair] = 1 + keep * z.get(pair, 0)
            for key in z:
                Q[key] += alpha * z[key] * delta
            z = {key: e * lam * gamma for key, e in z.items() if e * lam * gamma >= 1e-6}
            if term or trunc:
                break
            pair = after
    return Q
"""),
    WATKINS,
    WATKINS.restyle("judges the action after updating", lines(JUDGE, ""), "", CUT,
                    lines("greedy = np.isclose(Q[s2, a2], max(Q[s2]))", CUT)),
    Answer("q_lambda", "chooses after updating, the first of the ties, float32", """
import numpy as np

def q_lambda(env, *, lam, episodes, alpha, gamma, epsilon, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n), np.float32)
    for _ in range(episodes):
        (s, _), z, done = env.reset(), {}, False
        while not done:
            a = env.action_space.sample() if rng.random() < epsilon else int(Q[s].argmax())
            if Q[s, a] < Q[s].max():
                z.clear()
            s2, r, term, trunc, _ = env.step(a)
            delta = (r if term else r + gamma * Q[s2].max()) - Q[s, a]
            z[s, a] = z.get((s, a), 0) + 1
            for pair in z:
                Q[pair] += alpha * delta * z[pair]
                z[pair] *= gamma * lam
            s, done = s2, term or trunc
    return Q
"""),
    DYNA,
    DYNA.restyle("drawn among the visits", *EVERY_VISIT, DRAW,
                 "x, b, *_ = log[rng.integers(len(log))]"),
    DYNA.restyle("in float32", "space.n))", "space.n), 'float32')"),
    DYNA.restyle("draws until the pair is known", DRAW,
                 f"{ANY_PAIR}\n                while (x, b) not in model: {ANY_PAIR}"),
    Answer("dyna_q", "a state and then an action, the random module, chooses first", """
import random

def dyna_q(env, *, planning, episodes, alpha, gamma, epsilon, rng):
    n = env.action_space.n
    Q, model = [[0.0] * n for _ in range(env.observation_space.n)], {}
    def policy(s):
        return random.randrange(n) if random.random() < epsilon else Q[s].index(max(Q[s]))
    def learn(s, a):
        r, s2 = model[s][a]
        Q[s][a] += alpha * (r + (0 if s2 is None else gamma * max(Q[s2])) - Q[s][a])
    for _ in range(episodes):
        s, _ = env.reset()
        a, done = policy(s), False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            a2 = policy(s2)
            model.setdefault(s, {})[a] = r, None if term else s2
            learn(s, a)
            for x in random.choices(list(model), k=planning):
                learn(x, random.choice(list(model[x])))
            s, a, done = s2, a2, term or trunc
    return Q
"""),
    LINEAR,
    Answer("semi_gradient_sarsa", "a vector of zeros and ones, Gymnasium's wrapper", PICK + """
import gymnasium as gym

def semi_gradient_sarsa(env, *, features, size, episodes, alpha, gamma, epsilon, rng):
    assert isinstance(env.observation_space, gym.spaces.Box)
    env, w = gym.wrappers.TimeLimit(env, 5000), np.zeros((env.action_space.n, size))
    def encode(s):
        return np.bincount(features(tuple(s)), minlength=size)
    for _ in range(episodes):
        x = encode(env.reset()[0])
        a, done = pick(w @ x, epsilon, rng), False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            x2 = encode(s2)
            a2 = pick(w @ x2, epsilon, rng)
            w[a] += alpha / x.sum() * (r + (0 if term else gamma * w[a2] @ x2) - w[a] @ x) * x
            x, a, done = x2, a2, term or trunc
    return w.T
"""),
    SWEEP,
    Answer("expected_sweep", "sums and counts, into its argument", """
import numpy as np

def expected_sweep(q, s, a, r, s2, term, gamma):
    total, count = np.zeros((2, *q.shape))
    np.add.at(total, (s, a), r + gamma * ~term * q.max(axis=1)[s2])
    np.add.at(count, (s, a), 1)
    return np.divide(total, count, out=q, where=count > 0)
"""),
    TILES,
    RAVEL,
]  # fmt: skip

WRONG = [
    SARSA.slip("traces_kept", "never cleared", "z[:] = 0", "pass"),
    SARSA.slip("gamma_forgotten", "and never cleared", "z[:] = 0", "pass", "gamma * (not", "(not"),
    SARSA.slip("traces_kept_after_truncation", "cleared at the goal", "z[:] = 0", "pass", DECAY,
               DECAY + " * (not term)"),
    SARSA.slip("decayed_before_update", "marks, decays, updates", lines(UPDATE, DECAY),
               lines(DECAY, UPDATE)),
    SARSA.slip("marked_after_update", "updates, marks", lines(MARK, UPDATE), lines(UPDATE, MARK)),
    SARSA.slip("trace_decay_without_gamma", "lam alone", DECAY, "z *= lam"),
    SARSA.slip("trace_decay_without_lambda", "gamma alone", DECAY, "z *= gamma"),
    SARSA.slip("traces_never_decay", "a product thrown away", DECAY, "z * gamma * lam"),
    SARSA.slip("one_trace_decays", "the visited one", "z *=", "z[s, a] *="),
    SARSA.slip("only_last_pair_updated", "one entry", UPDATE, "Q[s, a] += alpha * delta * z[s, a]"),
    SARSA.slip("only_last_pair_updated", "cleared at each step", DECAY, "z[:] = 0"),
    SARSA.slip("table_unchanged", "never marks", MARK, "pass"),
    SARSA.slip("keep_ignored", "the chapter's", "keep * ", ""),
    SARSA.slip("wrong_update", "keeps a share of the mark", "z[s, a] + 1", "(z[s, a] + 1)"),
    SARSA.slip("step_size_missing", "no alpha", "alpha * delta", "delta"),
    SARSA.slip("truncation_as_termination", "done", "(not term)", "(not (term or trunc))"),
    SARSA.slip("next_action_drawn_twice", "draws again", "= s2, a2,",
               "= s2, pick(Q[s2], epsilon, rng),"),
    WATKINS.slip("traces_not_cut", "naive", " * greedy", ""),
    WATKINS.slip("traces_kept", "never cleared", "z[:] = 0", "pass"),
    WATKINS.slip("traces_replaced", "set to one", "z[s, a] += 1", "z[s, a] = 1"),
    WATKINS.slip("cut_inverted", "unequal", "] == Q[s2]", "] != Q[s2]"),
    WATKINS.slip("cut_a_step_late", "this action", JUDGE, "greedy = Q[s, a] == Q[s].max()"),
    WATKINS.slip("cut_before_update", "at once", JUDGE, JUDGE + "; z *= greedy", " * greedy", ""),
    WATKINS.slip("cut_at_a_tie", "argmax", JUDGE, "greedy = a2 == Q[s2].argmax()"),
    WATKINS.slip("cut_though_greedy", "whenever it explores", "a2 = pick(Q[s2], epsilon, rng)",
                 "e = rng.random() < epsilon; a2 = pick(Q[s2], e, rng)", JUDGE, "greedy = not e"),
    WATKINS.slip("sarsa_target", "the next action", "term) * Q[s2].max()", "term) * Q[s2, a2]"),
    WATKINS.slip("no_exploration", "greedy", "< epsilon", "< 0"),
    DYNA.slip("unseen_pairs_planned", "any pair, and zeros in the model", DRAW, ANY_PAIR,
              "model[x, b]", "model.get((x, b), (0, 0, False))"),
    DYNA.slip("unseen_pairs_planned", "any action", DRAW, DRAW + "; b = rng.integers(len(Q[0]))",
              "model[x, b]", "model.get((x, b), (0, 0, False))"),
    DYNA.slip("planning_count", "skips what it has not seen", DRAW,
              f"{ANY_PAIR}\n                if (x, b) not in model: continue"),
    DYNA.slip("planning_count", "one fewer", "range(planning)", "range(1, planning)"),
    DYNA.slip("planning_count", "once an episode", "range(planning)", "range(planning * done)"),
    DYNA.slip("only_last_step_planned", "the newest", INDEX, "0", STORE,
              "model = {(s, a): (r, s2, term)}"),
    DYNA.slip("model_forgotten", "a model an episode", "s, done = env.reset()[0], False",
              "s, done, model = env.reset()[0], False, {}"),
    DYNA.slip("unfair_planning", "in order", "for _ in range(planning)", "for i in range(planning)",
              INDEX, "i % len(model)"),
    DYNA.slip("unfair_planning", "one draw a step", INDEX, "i", STORE, f"{STORE}; i = {INDEX}"),
    DYNA.slip("unfair_planning", "one action a state", STORE,
              "model = {k: v for k, v in model.items() if k[0] != s}; " + STORE),
    DYNA.slip("unfair_planning", "the later of two draws", INDEX, f"max({INDEX}, {INDEX})"),
    DYNA.slip("unfair_planning", "the newest, one time in five", INDEX,
              f"-1 if rng.random() < 0.2 else {INDEX}"),
    DYNA.slip("unfair_planning", "the latest twenty", "list(model)[" + INDEX,
              "list(model)[-20:][rng.integers(min(len(model), 20))"),
    DYNA.slip("unfair_planning", "the lower value of two", DRAW,
              f"x, b = min([list(model)[{INDEX}] for _ in 'ab'], key=Q.item)"),
    DYNA.slip("plans_past_end", "no ending in the model", "(not end) * ", ""),
    DYNA.slip("plans_with_real_ending", "the wrong flag", "(not end)", "(not term)"),
    DYNA.slip("model_ends_at_truncation", "done in the model", STORE, STORE + " or trunc"),
    DYNA.slip("old_outcome_planned", "the first", STORE, "model.setdefault((s, a), (r, s2, term))"),
    DYNA.slip("old_outcome_planned", "replay", *EVERY_VISIT, "gain, y, end = model[x, b]",
              "x, b, gain, y, end = log[rng.integers(len(log))]"),
    DYNA.slip("plans_before_remembering", "stores last", STORE, "pass", "s = s2",
              STORE + "; s = s2", "range(planning)", "range(planning if model else 0)"),
    DYNA.slip("state_lost_in_planning", "one name for both", "gain, y,", "gain, s2,", "Q[y]",
              "Q[s2]"),
    DYNA.slip("no_direct_update", "only plans", "Q[s, a] += ", "_ = "),
    DYNA.slip("wrong_update", "the real reward", "(gain +", "(r +"),
    DYNA.slip("wrong_update", "plans without gamma", "gamma * (not end)", "(not end)"),
    DYNA.slip("bootstraps_past_end", "anywhere", "(not end) * ", "", "(not term) * ", ""),
    LINEAR.slip("step_not_divided", "all of alpha", " / len(f)", ""),
    LINEAR.slip("step_divided_by_size", "size", "len(f)", "size"),
    LINEAR.slip("wrong_divisor", "the chapter's eight", "len(f)", "8"),
    LINEAR.slip("wrong_divisor", "the observation's length", "len(f)", "len(s2)"),
    LINEAR.slip("wrong_divisor", "a row's length", "len(f)", "len(w[0])"),
    LINEAR.slip("wrong_divisor", "twice", "len(f)", "len(f) / len(f)"),
    LINEAR.slip("one_weight_moved", "the first", "w[f, a] +=", "w[f[0], a] +="),
    LINEAR.slip("one_weight_moved", "after the loop", "w[f, a] +=", "w[f[-1], a] +="),
    LINEAR.slip("old_value_dropped", "assigns", "w[f, a] +=", "w[f, a] ="),
    LINEAR.slip("table_unchanged", "moves a copy", "w[f, a] +=", "w[f][:, a] +="),
    LINEAR.slip("next_weights_not_added", "no sum ahead", "w[f2, a2].sum()", "w[f2, a2]"),
    LINEAR.slip("next_weights_not_added", "and none here", "].sum()", "]"),
    LINEAR.slip("wrong_update", "every action's weights", "w[f2, a2].sum()", "w[f2].sum()"),
    LINEAR.slip("weights_averaged", "mean", "].sum(", "].mean("),
    LINEAR.slip("error_recomputed", "in the loop", MOVE,
                "for i in f: " + MOVE.replace("w[f, a] +=", "w[i, a] +=")),
    LINEAR.slip("error_of_each_weight", "no sum", "w[f, a].sum()", "w[f, a]"),
    LINEAR.slip("state_not_advanced", "the first tiles", "= f2, a2,", "= f, a2,"),
    LINEAR.slip("q_learning_target", "max", "w[f2, a2].sum()", "w[f2].sum(0).max()"),
    LINEAR.slip("truncation_as_termination", "done", "(not term)", "(not (term or trunc))"),
    LINEAR.slip("not_greedy", "acts on the last tiling", "w[f2].sum(0)", "w[f2[-1]]"),
    LINEAR.slip("not_greedy", "acts on the minimum", FAIR_TIES, "row.argmin()"),
    LINEAR.slip("not_the_weights", "transposed", "return w", "return w.T"),
    LINEAR.slip("reset_pair_as_state", "the pair", "env.reset()[0]", "env.reset()"),
    LINEAR.slip("not_an_observation", "tiles of tiles", "features(s2)", "features(features(s2))"),
    SWEEP.slip("last_outcome_only", "Dyna's", "seen.setdefault((s, a), []).append((r, s2, end))",
               "seen[s, a] = [(r, s2, end)]"),
    SWEEP.slip("outcomes_counted_once", "a set", "[]).append", "set()).add"),
    SWEEP.slip("targets_added", "no count", " / len(steps)", ""),
    SWEEP.slip("untried_pairs_changed", "from zeros", "q.copy()", "0 * q"),
    SWEEP.slip("swept_in_place", "no copy", "q.copy()", "q"),
    SWEEP.slip("swept_in_place", "no copy, by row", "q.copy()", "q", "seen.items()",
               "sorted(seen.items())"),
    SWEEP.slip("bootstraps_past_end", "no mask", "(not end) * ", ""),
    TILES.slip("tilings_not_shifted", "no shift", " + k * (2 * d + 1) / tilings % 1", ""),
    TILES.slip("shifted_backwards", "minus", "u + k", "u - k"),
    TILES.slip("shifted_diagonally", "the same in all", " * (2 * d + 1)", ""),
    TILES.slip("shift_beyond_a_tile", "no remainder", " % 1", ""),
    TILES.slip("tilings_share_rows", "from zero", "row = k", "row = 0"),
    TILES.slip("no_room_for_last_tile", "no spare", "(tiles[d] + 1)", "tiles[d]"),
    TILES.slip("no_room_for_last_tile", "none between tilings", "row = k", "row = 0", "append(row)",
               "append(k * math.prod(tiles) + row)"),
    TILES.slip("last_tile_unused", "clips a tile short", "0), tiles[d])", "0), tiles[d] - 1)"),
    RAVEL.slip("wrong_tile_width", "not scaled", " * tiles\n", "\n"),
    RAVEL.slip("wrong_tile_width", "as between grid points", "* tiles\n", "* (tiles - 1)\n"),
    TILES.slip("wrong_tile_width", "the spare tile too", "width, 0), tiles[d])",
               "(high[d] - low[d]), 0), 1) * (tiles[d] + 1)"),
    TILES.slip("dimensions_reversed", "backwards", "range(len(x))", "range(len(x))[::-1]"),
    TILES.slip("low_not_subtracted", "from zero", "(x[d] - low[d])", "x[d]"),
    TILES.slip("point_not_clipped", "no limits", "min(max((x[d] - low[d]) / width, 0), tiles[d])",
               "(x[d] - low[d]) / width"),
    TILES.slip("tile_rounded", "round", "math.floor", "round"),
]  # fmt: skip

# For the tests that need a browser: each question's first right answer, and its first wrong one.
SAMPLE = [x for part in (RIGHT, WRONG) for x in {a.question: a for a in part[::-1]}.values()]
