"""What nearly every page would do first, done once by the process that kernels are forked from."""

import gc
import importlib
import os

import tdlib


class Uncached(tdlib.learners.Sarsa):
    """A user's learner is always compiled, and Numba's first compilation is much the slowest."""


os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"  # as a kernel sets it
os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # or the debugger prints a notice
for name in ("ipykernel.kernelapp", "ipykernel.debugger", "matplotlib.pyplot", "tqdm"):
    importlib.import_module(name)
tdlib.train("CliffWalking-v1", Uncached, episodes=1)
gc.freeze()  # or each collection in a kernel would go over all of this, and copy it
