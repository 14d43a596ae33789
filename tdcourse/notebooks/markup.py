"""Rewrite MyST as the Markdown that any Jupyter shows. Only `{eval}` is left for later."""

import re
from itertools import pairwise
from pathlib import PurePosixPath

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser

from tdcourse.errors import UserError
from tdcourse.notebooks.citations import Citations
from tdcourse.notebooks.links import Links
from tdcourse.questions import drills
from tdcourse.words import words

PARSER = create_md_parser(
    MdParserConfig(enable_extensions={"colon_fence", "deflist", "dollarmath"}), RendererHTML
)
PARSER.core.ruler.enableOnly(["normalize", "block"])  # INLINE reads what is inside a block
# Code and formulas are matched too, so that what looks like a role or link in them is left alone.
INLINE = re.compile(
    r"(?:\{(?P<role>[\w:+-]+)\})?(?P<ticks>`+)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)"
    r"|\\.|\$[^$]+\$"
    r"|\[(?P<text>(?:[^\[\]]|\[[^\]]*\])*)\]\((?P<address>[^\s()]+)\)",
    re.DOTALL,
)
DIRECTIVE = re.compile(r"\{([\w:-]+)\}\s*(.*)")
OPTIONS = re.compile(r"\A(?::[\w-]+:.*\n?)*")
EQUATION_LABEL = re.compile(r"\$\$ *\(([^\s()]+)\) *$", re.MULTILINE)
SECTION_LABEL = re.compile(r"^\((\S+)\)=\s+#+ +(.+)", re.MULTILINE)
BOXES = ("admonition", "note", "tip", "important", "warning")


def split_blocks(text: str) -> list[str]:
    """Paragraphs, headings, whole lists, whole boxes and so on."""
    lines = text.split("\n")
    starts = {token.map[0] for token in PARSER.parse(text) if token.level == 0 and token.map}
    edges = sorted({0, len(lines), *starts})
    return ["\n".join(lines[start:end]).strip("\n") for start, end in pairwise(edges)]


class Rewriter:
    """Rewrites the pieces of one page, whose `whole` text gives the labels."""

    def __init__(self, page: PurePosixPath, whole: str, citations: Citations, links: Links) -> None:
        self.language = page.parent.name
        self.citations = citations
        self.links = links
        chapter = page.stem.partition("-")[0]
        prefix = f"{int(chapter)}." if chapter.isdigit() else ""
        labels = EQUATION_LABEL.findall(whole)
        self.equations = {label: f"{prefix}{n}" for n, label in enumerate(labels, start=1)}
        self.sections = dict(SECTION_LABEL.findall(whole))

    def rewrite(self, text: str) -> str:
        lines = text.split("\n")
        pieces, done = [], 0
        for token in PARSER.parse(text):
            if token.map is None or token.map[0] < done:
                continue
            start, end = token.map
            new = self.block(token, "\n".join(lines[start:end]))
            if new is not None:
                pieces += [*lines[done:start], new]
                done = end
        return "\n".join([*pieces, *lines[done:]]).strip("\n")

    def block(self, token: Token, source: str) -> str | None:
        """What stands in place of the token's lines, or None to keep them."""
        match token.type:
            case "inline" | "tr_open":
                return self.inline(source)
            case "dl_open":
                return self.rewrite(re.sub(r"(?m)^(\S.*)\n+: +", r"- **\1**  \n  ", source))
            case "myst_target" | "myst_line_comment" | "myst_block_break":
                return ""
            case "math_block" | "math_block_label":
                return in_place(self.equation(token), source, "$$")
            case "fence" | "colon_fence" if directive := DIRECTIVE.fullmatch(token.info.strip()):
                body = OPTIONS.sub("", token.content)
                new = self.directive(directive[1], directive[2], body)
                return in_place(new, source, token.markup)
        return None

    def equation(self, token: Token) -> str:
        # On one line, since Jupyter would take a box's ">" marks for part of the formula.
        formula = " ".join(token.content.split())
        if token.type == "math_block_label":
            formula += rf" \tag{{{self.equations[token.info]}}}"
        return f"$${formula}$$"

    def directive(self, name: str, title: str, body: str) -> str:
        if name == "bibliography":
            return self.citations.listing(self.citations.entries)
        if name == "drill":
            return drills.for_notebook(title, self.language)
        if name == "dropdown":
            summary = f"<summary>{self.inline(title)}</summary>"
            return f"<details>\n{summary}\n\n{self.rewrite(body)}\n\n</details>"
        if name not in BOXES:
            raise UserError(f"a notebook cannot show {{{name}}}; see docs/writing.md")
        if name != "admonition":
            title, body = words("notebooks", self.language)["page"][name], f"{title}\n{body}"
        box = f"**{self.inline(title)}**\n\n{self.rewrite(body)}"
        return "> " + box.replace("\n", "\n> ")

    def inline(self, text: str) -> str:
        def replace(match: re.Match[str]) -> str:
            if match["address"]:
                return self.link(self.inline(match["text"]), match["address"])
            if match["role"] in (None, "eval"):
                return match[0]
            return self.role(match["role"], match["code"])

        return INLINE.sub(replace, text)

    def role(self, name: str, content: str) -> str:
        match name:
            case "cite:t" | "cite:p":
                return self.citations.cite(name.removeprefix("cite:"), content)
            case "eq" if content in self.equations:
                return f"({self.equations[content]})"
        raise UserError(f"a notebook cannot show {{{name}}}`{content}`; see docs/writing.md")

    def link(self, text: str, address: str) -> str:
        if address.startswith("#") and address[1:] in self.sections:
            heading = self.sections[address[1:]]
            return f"[{text or heading}](<#{heading.replace(' ', '-')}>)"  # as Jupyter names them
        target = self.links.resolve(address)
        return f"[{text}]({target})" if target else text


def in_place(new: str, source: str, opening: str) -> str:
    """Indent `new` as `source` was, which may be inside a list or a quotation."""
    lead = source[: source.index(opening)]
    return lead + new.replace("\n", "\n" + re.sub(r"[^>\s]", " ", lead))
