from hypothesis import settings

# The same examples on every run, and no verdict that depends on the machine's load.
settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

# What needs a browser, a build, a class to grade, or much compiling. `make quick` leaves it out.
SLOW = (
    "tests/browser/",
    "tests/book/test_build.py",
    "tests/book/test_kernels.py",
    "tests/checks/test_corpus.py",
    "tests/checks/test_mutants.py",
    "tests/delivery/test_notebooks.py",
    "tests/exercises/test_nbval.py",
    "tests/grading/test_first_release.py",
    "tests/grading/test_isolation.py",
    "tests/grading/test_mishaps.py",
    "tests/grading/test_runs.py",
    "tests/reproduce/test_reproduce.py",
    "tests/tdlib/test_continuous.py",
    "tests/tdlib/test_environments.py",
    "tests/tdlib/test_own_learners.py",
    "tests/tdlib/test_processes.py",
    "tests/tdlib/test_traces_and_planning.py",
    "tests/tdlib/test_training.py",
)


def pytest_itemcollected(item):
    if item.nodeid.startswith(SLOW):
        item.add_marker("slow")
