"""The `knnviz` command."""

import argparse
from pathlib import Path

from knnviz.errors import InputError, ReadError


def parser() -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(prog="knnviz", description="Open the k-nearest-neighbours dashboard.")
    command.add_argument(
        "file", nargs="?", metavar="FILE", help="a table or saved workspace, shown to every visitor"
    )
    command.add_argument("--target", metavar="NAME", help="the column to predict (default: guessed)")
    command.add_argument("--port", type=int, metavar="N", help="default: 8501, or the next free one")
    command.add_argument("--host", metavar="ADDRESS", help="where to listen (default: this machine only)")
    command.add_argument("--no-browser", action="store_true", help="do not open a browser")
    return command


def main() -> None:
    command = parser()
    arguments = command.parse_args()
    if arguments.target is not None and arguments.file is None:
        command.error("--target needs a FILE.")
    if arguments.port is not None and not 0 <= arguments.port <= 65535:
        command.error(f"--port is {arguments.port}. Choose one from 0 to 65535.")
    if arguments.file is not None:
        try:
            _open_at_start(Path(arguments.file), arguments.target)
        except ReadError as error:
            command.exit(2, f"knnviz: {error} To set that, start knnviz without the file, and upload it.\n")
        except InputError as error:
            command.exit(2, f"knnviz: {error}\n")

    from streamlit.web.cli import main as streamlit

    options = {"port": arguments.port, "address": arguments.host, "headless": arguments.no_browser or None}
    flags = [f"--server.{name}={value}" for name, value in options.items() if value is not None]
    if arguments.file is not None and arguments.host is None:
        # Otherwise a web page could point a name of its own at this machine, and read the file.
        flags += [f"--server.allowedHosts={host}" for host in ("127.0.0.1", "localhost")]
    streamlit(["run", str(_script()), *flags], prog_name="streamlit")


def _open_at_start(path: Path, target: str | None) -> None:
    from knnviz.data.changes import SetTarget
    from knnviz.data.loading import read_file
    from knnviz.ui import state
    from knnviz.workspace.session import Session

    session = Session()
    session.open_file(read_file(path))
    if target is not None:
        session.edit(lambda workspace: workspace.with_change(SetTarget(target)))
    state.at_start = session


def _script() -> Path:
    """app.py: inside the package when installed from a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    return (package / "launch" if (package / "launch").is_dir() else package.parent) / "app.py"


if __name__ == "__main__":
    main()
