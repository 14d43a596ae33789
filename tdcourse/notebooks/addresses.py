"""Where the site is published, and what it offers to download."""

import os
import re
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from tdcourse.contents import read_yaml
from tdcourse.errors import UserError
from tdcourse.notebooks.wheel import wheel_name
from tdcourse.pages import language_of

SITE_ZIP = "tdcourse-site.zip"
# A page that links to "site:pack" means the file that `downloads` names so.
DOWNLOAD = "site:"
# Stands for the site's address until a page that is served puts its own in its place.
SERVED_FROM = "https://site.invalid/"
ADDRESS = re.compile(r"(https?://[\w.-]+(?::\d+)?)(/[^?#]*)?", re.ASCII)


def site_address(root: Path) -> str:
    """From _config.yml, else from the environment. It ends in a slash, or is empty."""
    config = read_yaml(root / "_config.yml")
    address = (config.get("html") or {}).get("baseurl") or os.environ.get("TDCOURSE_SITE_URL")
    if not address:
        return ""
    if not (match := ADDRESS.fullmatch(str(address).strip())):
        raise UserError(
            "The site's address, `html: baseurl:` in _config.yml or TDCOURSE_SITE_URL, "
            "must look like https://host/folder/"
        )
    # It goes into links and into a command for pip, where only these characters are plain text.
    return match[1] + quote(match[2] or "", safe="/%").rstrip("/") + "/"


def downloads(root: Path, language: str) -> dict[str, str]:
    """The files at the top of the site."""
    return {"pack": f"tdcourse-{language}.zip", "wheel": wheel_name(root), "offline": SITE_ZIP}


def notebook_name(source: str) -> str:
    """Both editions may end up in one folder of downloads."""
    return f"{PurePosixPath(source).stem}-{language_of(source)}.ipynb"
