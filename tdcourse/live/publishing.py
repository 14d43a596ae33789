"""Write the site's `live` folder, which both editions share."""

import base64
import gzip
import io
import json
import shutil
from importlib import metadata
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from tdcourse.live.fetching import FLAT, HERE, Unavailable, deno, fetch_runtime
from tdcourse.words import LANGUAGES

# What start.js says instead, when there is nothing to start.
UNBUILT = 'document.documentElement.dataset.live = "unbuilt";\n'
PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
# The Python that the browser gets. Exercises' solutions are in none of these.
COURSE = (
    "tdlib/*.py",
    "tdlib/learners/*.py",
    "tdlib/engine/*.py",
    "tdcourse/__init__.py",
    "tdcourse/checks/*.*",
    "tdcourse/words/*.*",
    "tdcourse/runner/*.py",
    "tdcourse/live/__init__.py",
    "tdcourse/live/worker/*.py",
)
GRADER = (
    "tdcourse/errors.py",
    "tdcourse/templating.py",
    "tdcourse/grading/*.py",
    "tdcourse/grading/templates/*.*",
    "tdcourse/questions/**/*.py",
    "tdcourse/questions/templates/*.*",
)
PAGES = ("lab", "exercise", "grade")
# Scripts that start from their text, each known by that name to the later ones and to the pages.
AS_TEXT = {"WORKER": "worker.js", "ISOLATED": "grade/isolated.js", "FRAME": "grade/frame.js"}
GYMNASIUM = ("gymnasium", "cloudpickle", "farama-notifications", "typing-extensions")
GRADER_NEEDS = ("jinja2", "markupsafe", "openpyxl", "et-xmlfile", "tomli-w")
NEEDS_PROCESSES = {"gymnasium/vector/async_vector_env.py": b"class AsyncVectorEnv: ...\n"}


def write_live_folder(root: Path, site: Path) -> None:
    """Without a network the first time, say so in one line and leave the book to be read."""
    folder = site / "live"
    folder.mkdir()
    try:
        runtime = fetch_runtime()
        bundle(runtime, folder)
    except Unavailable as reason:
        print(f"The lab and the exercises' editors are off in this build: {reason}.", flush=True)
        (folder / "start.js").write_text(UNBUILT, encoding="utf-8")
        return
    shutil.copyfile(HERE / "web" / "start.js", folder / "start.js")
    python = [runtime / "node_modules" / "pyodide" / name for name in PYODIDE]
    python += [runtime / "python_stdlib.zip", runtime / "numpy.zip"]
    write_parcel(folder / "python.js", {path.name: path.read_bytes() for path in python})
    # A checkout's lab runs that checkout's tdlib, as its chapters do, whatever is installed.
    packages = root if (root / "tdlib").is_dir() else HERE.parents[1]
    for name, files in {
        "course": own_files(packages, COURSE),
        "gymnasium": installed_files(GYMNASIUM) | NEEDS_PROCESSES,
        "grader": own_files(packages, GRADER) | installed_files(GRADER_NEEDS) | exam_fonts(),
    }.items():
        write_parcel(folder / f"{name}.js", {f"{name}.zip": zipped(files)})
    (folder / "LICENSES.txt").write_text(licences(runtime), encoding="utf-8")


def write_parcel(target: Path, files: dict[str, bytes]) -> None:
    """Files inside a script: the one thing that a page can load from disk, or from any host."""
    packed = {
        name: base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()
        for name, content in files.items()
    }
    target.write_text(f"document.currentScript.files = {json.dumps(packed)};\n", encoding="ascii")


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content)
    return buffer.getvalue()


def own_files(root: Path, patterns: tuple[str, ...]) -> dict[str, bytes]:
    paths = sorted(path for pattern in patterns for path in root.glob(pattern))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def installed_files(packages: tuple[str, ...]) -> dict[str, bytes]:
    """The very versions that the chapters and the command run on, without their compiled parts."""
    files = [file for name in packages for file in metadata.files(name) or []]
    wanted = [file for file in files if file.suffix == ".py" or file.name.startswith("LICEN")]
    return {str(file): file.read_binary() for file in wanted}


def exam_fonts() -> dict[str, bytes]:
    """Cut here, since the page has neither the whole font nor the tools."""
    from tdcourse.live.worker.exam import FONT
    from tdcourse.questions.command import exam_font

    return {f"tdcourse/live/worker/{FONT.format(each)}": exam_font(each) for each in LANGUAGES}


def bundle(runtime: Path, folder: Path) -> None:
    options = {
        "absWorkingDir": str(HERE / "web"),
        "nodePaths": [str(runtime / "node_modules")],
        "bundle": True,
        "minify": True,
        "target": "es2022",
        "jsx": "automatic",
        "jsxImportSource": "preact",
        "logLevel": "error",
    }
    pages = {"entryPoints": {p: f"{p}/main.jsx" for p in PAGES}, "outdir": str(folder.resolve())}
    script = f"""
        import * as esbuild from "esbuild";
        const options = {{...{json.dumps(options)}, define: {{}}}};
        for (const [name, file] of Object.entries({json.dumps(AS_TEXT)})) {{
          const built = await esbuild.build({{...options, entryPoints: [file], write: false}});
          options.define[name] = JSON.stringify(built.outputFiles[0].text);
        }}
        await esbuild.build({{...options, ...{json.dumps(pages)}}});
        await esbuild.stop();"""
    deno("esbuild", ["eval", *FLAT, " ".join(script.split("\n"))], runtime)


def licences(runtime: Path) -> str:
    parts = [(HERE / "web" / "notice.txt").read_text(encoding="utf-8")]
    modules = runtime / "node_modules"
    for path in sorted([*modules.glob("*/LICENSE"), *modules.glob("@*/*/LICENSE")]):
        name = path.parent.relative_to(modules).as_posix()
        parts.append(f"==== {name} ====\n\n{path.read_text(encoding='utf-8')}")
    return "\n".join(parts)
