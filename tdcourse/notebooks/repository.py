"""Where the project is published, and so where Binder can open it."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from tdcourse.contents import read_yaml
from tdcourse.errors import UserError

HOW_TO_SET = (
    "No Binder buttons: the repository's address is not known. "
    "Set `repository: url:` in _config.yml, or add a git remote named origin."
)

# A web address or either form of an SSH one. The user part is dropped: it may hold a token.
ADDRESS = re.compile(
    r"(?:(?P<web>https?://)|ssh://|git://)?(?:[^/]*@)?(?:www\.)?(?P<host>\w[\w.-]*\.[a-z]{2,})"
    r"(?:(?P<port>:\d+)/|[:/])(?P<path>[\w.~-]+(?:/[\w.~-]+)+)/?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Repository:
    host: str
    path: str  # owner/name
    branch: str = "HEAD"  # whichever branch is the default

    @property
    def url(self) -> str:
        return f"https://{self.host}/{self.path}"

    def binder_url(self, page: str) -> str:
        """Open `page`, a source path from the root, as its notebook in the checkout or the pack."""
        source = {
            "github.com": f"gh/{self.path}",
            "gitlab.com": f"gl/{quote(self.path, safe='')}",
        }.get(self.host, f"git/{quote(self.url + '.git', safe='')}")
        notebook = quote(f"lab/tree/{PurePosixPath(page).with_suffix('.ipynb')}")
        return f"https://mybinder.org/v2/{source}/{quote(self.branch, safe='')}?urlpath={notebook}"


def parse_address(address: str, branch: str = "HEAD") -> Repository | None:
    """None for what Binder could not reach, such as a folder on this machine."""
    match = ADDRESS.fullmatch(address.strip())
    if not match:
        return None
    port = match["port"] if match["web"] and match["port"] else ""
    host, path = match["host"].lower() + port, match["path"].removesuffix(".git")
    if host == "github.com":  # the address of any of its pages will do
        path = "/".join(path.split("/")[:2])
    return Repository(host, path, branch)


def find_repository(root: Path) -> Repository | None:
    """The address in _config.yml, else in the workflow's environment, else of `origin`."""
    setting = read_yaml(root / "_config.yml").get("repository") or {}
    branch = str(setting.get("branch") or "HEAD")
    if url := setting.get("url"):
        if repository := parse_address(str(url), branch):
            return repository
        raise UserError("`repository: url:` in _config.yml must look like https://host/owner/name")
    if name := os.environ.get("PACK_REPOSITORY") or os.environ.get("GITHUB_REPOSITORY"):
        server = os.environ.get("GITHUB_SERVER_URL", "https://github.com")
        return parse_address(f"{server}/{name}", branch)
    return parse_address(origin(root), branch)


def origin(root: Path) -> str:
    # Without its own .git, `root` may lie inside some other project's repository.
    if not (root / ".git").exists() or not shutil.which("git"):
        return ""
    command = ["git", "-C", str(root), "config", "--get", "remote.origin.url"]
    return subprocess.run(command, capture_output=True, encoding="utf-8").stdout
