"""What only a whole process can show: missing packages, caches and Ctrl-C."""

import io
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
import tqdm

import tdlib
from tdlib.engine import workers

RETURN = """
import tdlib
cliff = tdlib.tasks.gridworld(tdlib.tasks.CLIFF)
runs = tdlib.train(cliff, "q_learning", seeds=range(10))
print(f"{runs.returns[:, -100:].mean():.1f}", tdlib.solve(cliff).start_value)
"""


def python(code, folder, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=inherited | environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()


@pytest.fixture
def installed(tmp_path):
    source = Path(tdlib.__file__).parent
    shutil.copytree(source, tmp_path / "tdlib", ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path


def test_with_numba_turned_off_the_digits_are_the_same(tmp_path):
    assert python(RETURN, tmp_path, NUMBA_DISABLE_JIT="1") == python(RETURN, tmp_path)


def test_numpy_alone_is_enough(tmp_path):
    blocked = "gymnasium", "numba", "matplotlib", "tqdm", "IPython", "scipy", "loky", "cloudpickle"
    block = f"import sys; sys.modules.update(dict.fromkeys({blocked}))"
    assert python(block + RETURN, tmp_path) == "-49.6 -13.0"


def test_a_warm_cache_does_not_hide_an_edit_to_a_helper(installed):
    assert python(RETURN, installed) == "-49.6 -13.0"
    assert list(installed.glob("tdlib/engine/__pycache__/*.nbc"))
    policy = installed / "tdlib/policy.py"
    edited = policy.read_text("utf-8").replace("rng.random() < epsilon", "rng.random() < 0")
    policy.write_text(edited, "utf-8")
    never_explores = python(RETURN.replace("seeds=", "epsilon=0, seeds="), Path.cwd())
    assert python(RETURN, installed) == never_explores != "-49.6 -13.0"


def test_there_need_be_nowhere_to_write(installed):
    # A file where each cache folder would go stops even root, whom permissions do not.
    (blocker := installed / "tdlib/engine/__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(blocker))
    assert python(RETURN, installed, **nowhere) == "-49.6 -13.0"


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_stops_a_run_that_would_take_hours():
    code = """
import signal, tdlib
signal.signal(signal.SIGINT, signal.default_int_handler)
endless = tdlib.Table([[[(1.0, 0, 1.0, False)]]], time_limit=100_000)
tdlib.train(endless, "sarsa", episodes=1)
print(flush=True)
tdlib.train(endless, "sarsa", episodes=5_000_000, seeds=range(2), threads=2)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as process:
        try:
            process.stdout.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]
        finally:
            process.kill()


# Without a main guard or a file to import from, as in a notebook.
STEPPED = """
import os, time, warnings, gymnasium as gym, numpy as np, tdlib
warnings.simplefilter("error")
noise, here = np.random.default_rng(0), os.getpid()

def paid(reward):
    # This process dawdles until another has joined in.
    if os.getpid() != here:
        calls.append(1)
        if len(calls) > 20:
            open("joined", "w").close()
    elif not os.path.exists("joined"):
        time.sleep(0.1)
    return reward + noise.normal()

calls = []
env = gym.wrappers.TransformReward(gym.make("CliffWalking-v1"), paid)
asked = dict(episodes=1, max_steps=9, seeds=range(400))
shared = tdlib.train(env, "sarsa", threads=2, **asked)
assert os.path.exists("joined")
print((shared.q == tdlib.train(env, "sarsa", threads=1, **asked).q).all())
"""


def test_other_processes_step_an_environment_to_the_same_results(tmp_path):
    assert python(STEPPED, tmp_path) == "True"


def test_a_process_that_would_get_other_results_is_left_out(tmp_path):
    (tmp_path / "rules.py").write_text("COST = 1\ndef paid(reward): return COST * reward\n")
    code = """
import time, gymnasium as gym, rules, tdlib
rules.COST = 2
env = gym.wrappers.TransformReward(gym.make("CliffWalking-v1"), rules.paid)
env = gym.wrappers.TransformReward(env, lambda reward: time.sleep(0.01) or reward)
runs = tdlib.train(env, "sarsa", episodes=1, max_steps=1, seeds=range(500), threads=2)
print(runs.returns.max())
"""
    assert python(code, tmp_path) == "-2.0"


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_progress_bar_is_drawn_only_for_someone_to_see(is_terminal, monkeypatch):
    stderr = io.StringIO()
    stderr.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stderr)
    monkeypatch.setattr(workers, "DELAY", 0)
    drawn = threading.Event()
    monkeypatch.setattr("tqdm.tqdm", lambda **_: drawn.set() or tqdm.std.tqdm(disable=True))
    with workers.progress(lambda: 0.5):
        assert drawn.wait(30 if is_terminal else 0.3) == is_terminal
