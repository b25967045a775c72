"""The `shapwidget` command."""

import os
from argparse import ArgumentParser
from importlib.util import find_spec
from pathlib import Path

from shapwidget.course import lessons


def main(arguments: list[str] | None = None) -> None:
    parser = ArgumentParser(prog="shapwidget", description="Get the lessons. No file is ever overwritten.")
    commands = parser.add_subparsers(dest="command", required=True)
    lab = commands.add_parser(
        "lab",
        help="copy the lessons and open JupyterLab on them",
        epilog="Other options go to JupyterLab, written with no space: --port=8890, --no-browser.",
    )
    lab.add_argument(
        "folder", metavar="DIR", nargs="?", default="shapley-lessons", help="default: %(default)s"
    )
    copy = commands.add_parser("copy", help="copy the lessons")
    copy.add_argument("folder", metavar="DIR")
    copy.add_argument("--solutions", action="store_true", help="also write them solved, to DIR/solutions")
    options, for_jupyter = parser.parse_known_args(arguments)
    folder = Path(options.folder).expanduser()

    if options.command == "copy":
        parser.parse_args(arguments)  # refuses unknown options
        _copy(folder)
        if options.solutions:
            _copy(folder / "solutions", solved=True)
    else:
        if not (find_spec("jupyterlab") and find_spec("sklearn")):
            raise SystemExit(
                'The lessons need JupyterLab and scikit-learn. In a clone, run: pip install ".[course]"'
            )
        if "--port" in for_jupyter:
            lab.error("write the port with no space, as in --port=8890")
        _copy(folder)
        _open_lab(folder.resolve(), for_jupyter)


def _copy(folder: Path, solved: bool = False) -> None:
    try:
        written, kept = lessons.copy(folder, solved)
    except OSError as error:
        raise SystemExit(
            f"Can't write to {error.filename}: {error.strerror}. Choose another folder."
        ) from None
    note = f" Kept {len(kept)} already there: rename or delete one to get it afresh." if kept else ""
    print(f"Copied {len(written)} notebooks to {folder}.{note}", flush=True)


def _open_lab(folder: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    # In a container everyone is root. The token stays on.
    root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{lessons.stored()[0].name}", *root, *options])
