"""Run every cell of every page, in order, on every build.

MyST-NB has no setting for the two patches here; its version is pinned, and tests cover both.
"""

import os
import sys
from pathlib import Path
from typing import Any

import myst_nb.sphinx_
from myst_nb.core.execute.inline import ModifiedNotebookClient
from myst_nb.core.nb_to_tokens import notebook_to_tokens
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

WORTH_FORKING = 5  # pages with code


def tokens_with_removed_cells(notebook: NotebookNode, *arguments: Any) -> list[Any]:
    """MyST-NB runs a removed cell only on its way to a later one, so never a page's last assertion.

    A cell with its input and output removed looks the same, and runs in its turn.
    """
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "code" and {"remove-cell", "remove_cell"}.intersection(tags):
            cell.metadata["tags"] = ["remove-input", "remove-output"]
    return notebook_to_tokens(notebook, *arguments)


def read_every_page(app: Sphinx, *_changes: object) -> set[str]:
    """Run unchanged pages again too, since tdlib may have changed under them."""
    return app.env.found_docs


def choose_kernels(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    from tdcourse.book import kernels

    with_code = sum(b"{code-cell}" in Path(env.doc2path(page)).read_bytes() for page in pages)
    forked = sys.platform == "linux" and app.config.tdcourse_edition and with_code >= WORTH_FORKING
    manager = kernels.ForkedKernelManager if forked else kernels.SocketFileKernelManager
    ModifiedNotebookClient.kernel_manager_class = manager  # type: ignore[assignment]


def setup(app: Sphinx) -> None:
    myst_nb.sphinx_.notebook_to_tokens = tokens_with_removed_cells  # type: ignore[assignment]
    os.environ["TQDM_DISABLE"] = "1"  # for the kernels: a page is no place for a progress bar
    os.environ.pop("MPLBACKEND", None)  # any but the kernel's own would drop every figure
    app.connect("env-get-outdated", read_every_page)
    if os.name == "posix":
        app.connect("env-before-read-docs", choose_kernels)
