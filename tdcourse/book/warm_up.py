"""What nearly every page would do first, done once by the process that kernels are forked from."""

import contextlib
import gc
import importlib
import os
import signal

signal.signal(signal.SIGINT, signal.SIG_DFL)  # end in silence: the command reports Ctrl-C
os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"  # as a kernel sets it
os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # or the debugger prints a notice
for name in ("ipykernel.kernelapp", "ipykernel.debugger", "matplotlib.pyplot", "tqdm"):
    importlib.import_module(name)

with contextlib.suppress(Exception):  # a fault in tdlib is reported by the page that meets it
    import tdlib

    class Uncached(tdlib.learners.Sarsa):
        """A user's learner is always compiled, and Numba's first compilation is the slowest."""

    tdlib.train("CliffWalking-v1", Uncached, episodes=1)

gc.freeze()  # or each collection in a kernel would go over all of this, and copy it
