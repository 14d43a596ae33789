"""A forked kernel must be as good as a new one."""

import sys

import psutil
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its kernels")


@pytest.fixture(autouse=True)
def as_in_a_build(monkeypatch):
    monkeypatch.setenv("TQDM_DISABLE", "1")
    monkeypatch.delenv("MPLBACKEND", raising=False)


def outputs(code, folder, forked=True):
    from tdcourse.book.kernels import ForkedKernelManager, SocketFileKernelManager

    manager = ForkedKernelManager if forked else SocketFileKernelManager
    notebook = new_notebook(cells=[new_code_cell(code)])
    client = NotebookClient(notebook, kernel_manager_class=manager, coalesce_streams=True)
    client.execute(cwd=str(folder))
    return notebook.cells[0].outputs


def test_a_page_sees_nothing_of_the_one_before(tmp_path):
    outputs("import tdlib; tdlib.METHODS = (); left = 1", tmp_path)
    page = "import os, tdlib; print(os.getcwd(), 'left' in globals(), 'sarsa' in tdlib.METHODS)"
    assert outputs(page, tmp_path)[0].text == f"{tmp_path} False True\n"


def test_results_and_figures_are_those_of_a_new_kernel(tmp_path):
    page = """
import matplotlib.pyplot as plt, tdlib
from tdlib import show
show.setup("es")
plt.rcParams["svg.fonttype"] = "none"
runs = tdlib.train("CliffWalking-v1", "sarsa", episodes=30, seeds=range(3))
print(runs.returns.tolist())
show.curves(runs)
"""
    forked, new = (
        (text.text, figure.data["image/svg+xml"].partition("</metadata>")[2])
        for text, figure in (outputs(page, tmp_path), outputs(page, tmp_path, forked=False))
    )
    assert forked == new and "Episodio" in forked[1]


def test_a_kernel_can_start_processes_and_leaves_none(tmp_path):
    page = "import loky, os; pool = loky.get_reusable_executor(1, timeout=300)\n"
    helper = int(outputs(page + "print(pool.submit(os.getpid).result())", tmp_path)[0].text)
    assert not psutil.pid_exists(helper)
