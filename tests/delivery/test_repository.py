import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdcourse.errors import UserError
from tdcourse.notebooks.repository import find_repository, parse_address


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)
    monkeypatch.delenv("PACK_REPOSITORY", raising=False)
    monkeypatch.delenv("GITHUB_SERVER_URL", raising=False)
    (tmp_path / "_config.yml").write_text('repository: {url: "", branch: ""}')
    return tmp_path


def add_origin(folder, address):
    subprocess.run(["git", "init", "-q", folder], check=True)
    subprocess.run(["git", "-C", folder, "remote", "add", "origin", address], check=True)


@pytest.mark.parametrize(
    "address",
    [
        "https://github.com/ana/td.course",
        "https://www.GitHub.com/ana/td.course/",
        "https://github.com/ana/td.course.git\n",
        "https://ana:a-token@github.com/ana/td.course.git",
        "https://github.com/ana/td.course/tree/main",
        "git@github.com:ana/td.course.git",
        "ssh://git@github.com:22/ana/td.course.git",
        "github.com/ana/td.course",
    ],
)
def test_every_way_to_write_an_address_gives_the_same_one(address):
    assert parse_address(address).url == "https://github.com/ana/td.course"


@pytest.mark.parametrize(
    "address",
    ["", "/srv/git/td.git", "../td", "file:///srv/a.b/c/td", r"C:\git\td", "git@work:ana/td.git"],
)
def test_what_binder_cannot_reach_is_no_address(address):
    assert parse_address(address) is None


@given(st.text("abc:@%-_.0", min_size=1))
def test_credentials_are_never_kept(secret):
    repository = parse_address(f"https://ana:{secret}@example.org/ana/td.git")
    assert repository.url == "https://example.org/ana/td"


@pytest.mark.parametrize(
    ("address", "branch", "launch"),
    [
        ("https://github.com/ana/td", "HEAD", "gh/ana/td/HEAD"),
        ("https://github.com/ana/td", "term/1", "gh/ana/td/term%2F1"),
        ("https://gitlab.com/uni/ai/td", "HEAD", "gl/uni%2Fai%2Ftd/HEAD"),
        ("https://gitee.com/li/td", "HEAD", "git/https%3A%2F%2Fgitee.com%2Fli%2Ftd.git/HEAD"),
    ],
)
def test_binder_opens_the_notebook_made_from_the_page(address, branch, launch):
    assert parse_address(address, branch).binder_url("chapters/zh/03-sarsa.md") == (
        f"https://mybinder.org/v2/{launch}?urlpath=lab/tree/chapters/zh/03-sarsa.ipynb"
    )


def test_the_setting_comes_before_github_and_github_before_the_remote(root, monkeypatch):
    assert find_repository(root) is None
    add_origin(root, "git@github.com:from/remote.git")
    assert find_repository(root).path == "from/remote"
    monkeypatch.setenv("GITHUB_REPOSITORY", "from/actions")
    assert find_repository(root).path == "from/actions"
    monkeypatch.setenv("PACK_REPOSITORY", "from/pack")
    assert find_repository(root).path == "from/pack"
    (root / "_config.yml").write_text("repository: {url: 'https://github.com/from/setting'}")
    assert find_repository(root).path == "from/setting"


def test_the_remote_of_a_surrounding_project_is_not_ours(root):
    add_origin(root, "https://github.com/someone/else")
    installed = root / "site-packages"
    installed.mkdir()
    (root / "_config.yml").rename(installed / "_config.yml")
    assert find_repository(installed) is None


def test_a_setting_that_is_no_address_is_reported(root):
    (root / "_config.yml").write_text("repository: {url: my course}")
    with pytest.raises(UserError, match=r"_config\.yml"):
        find_repository(root)


def test_settings_that_are_not_yaml_are_reported_with_the_line(root):
    (root / "_config.yml").write_text("repository:\n\turl: https://github.com/ana/td")
    with pytest.raises(UserError, match=r"(?s)_config\.yml is not valid YAML.*line 2"):
        find_repository(root)
