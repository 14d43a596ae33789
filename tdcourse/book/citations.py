"""Have Sphinx cite and list works in the wording that the notebooks use."""

from typing import Any

import pybtex.plugin
import sphinxcontrib.bibtex.plugin
from pybtex.backends import plaintext
from pybtex.database import Entry
from pybtex.richtext import BaseText
from pybtex.style import FormattedEntry
from pybtex.style.formatting import BaseStyle
from pybtex.style.template import Node, join
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinxcontrib.bibtex.style.referencing import BaseReferenceStyle
from sphinxcontrib.bibtex.style.template import reference

from tdcourse.notebooks.citations import Wording
from tdcourse.words import LANGUAGES


def reference_style(wording: Wording) -> type:
    class Style(BaseReferenceStyle):
        def role_names(self) -> list[str]:
            return ["t", "p"]

        def inner(self, role_name: str) -> Node:
            return reference[Node("work", lambda _, data: wording.work(role_name, data["entry"]))]

        def outer(self, role_name: str, children: list[BaseText]) -> Node:
            return join[wording.works(role_name, children)]

    return Style


def entry_style(wording: Wording) -> type:
    class Style(BaseStyle):
        default_sorting_style = "author_year_title"

        def format_entry(self, label: str, entry: Entry, bib_data: Any = None) -> FormattedEntry:
            return FormattedEntry(entry.key, wording.describe(entry), label)

    return Style


def register_styles(_app: Sphinx, config: Config) -> None:
    wording = Wording(config.tdcourse_edition or LANGUAGES[0])
    pybtex.plugin.register_plugin(
        "pybtex.style.formatting", "tdcourse", entry_style(wording), force=True
    )
    sphinxcontrib.bibtex.plugin.register_plugin(
        "sphinxcontrib.bibtex.style.referencing", "tdcourse", reference_style(wording), force=True
    )
    # Or pybtex searches every installed package for it, at each citation.
    pybtex.plugin.register_plugin("pybtex.backends", "plaintext", plaintext.Backend, force=True)
    config.bibtex_default_style = config.bibtex_reference_style = "tdcourse"


def setup(app: Sphinx) -> None:
    app.connect("config-inited", register_styles)
