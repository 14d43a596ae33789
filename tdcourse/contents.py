"""The book's settings and its table of contents: _config.yml and _toc.yml."""

from pathlib import Path
from typing import Any

import yaml

from tdcourse.errors import UserError
from tdcourse.pages import language_of, page_name


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        return yaml.load(path.read_bytes(), yaml.CSafeLoader)
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not valid YAML: {error}") from None


def edition_parts(root: Path, language: str) -> list[dict[str, Any]]:
    """The parts of _toc.yml that are in this language, each listing its pages by name."""
    parts = []
    for part in read_yaml(root / "_toc.yml")["parts"]:
        sources = [entry["file"] for entry in part["chapters"]]
        pages = [page_name(source) for source in sources if language_of(source) == language]
        if pages:
            parts.append(part | {"chapters": pages})
    return parts


def edition_pages(root: Path, language: str) -> list[str]:
    """Every page of an edition in reading order; the first is its home page."""
    return [page for part in edition_parts(root, language) for page in part["chapters"]]
