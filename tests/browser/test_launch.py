"""Starting the app. KNNVIZ_COMMAND names an installed command to try in place of the checkout's."""

import os
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.driving import ROOT, Explore, running

INSTALLED = os.environ.get("KNNVIZ_COMMAND")
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, "-m", "knnviz.cli"]
ENVIRONMENT = os.environ | ({} if INSTALLED else {"PYTHONPATH": str(ROOT)})


def test_the_command_opens_a_file_on_loopback_from_any_folder(visit, tmp_path):
    (tmp_path / "fruit.csv").write_text(
        "kind;size;weight\n" + "".join(f"{'ab'[i % 2]};{i % 7},5;{i * i}\n" for i in range(20))
    )
    command = [*COMMAND, "fruit.csv", "--target", "kind", "--port", "0", "--no-browser"]
    with running(command, cwd=tmp_path, env=ENVIRONMENT) as (_, url):
        assert url.startswith("http://127.0.0.1:")
        shown = Explore(visit(at=url)).settled()
        expect(shown.part("legend")).to_have_text("ab")
        expect(shown.part("reading")).to_contain_text("Error rate at k = 5")


def test_the_command_names_a_missing_file(tmp_path):
    done = subprocess.run(
        [*COMMAND, "absent.csv"], cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert (done.returncode, "Traceback" in done.stderr, "absent.csv" in done.stderr) == (2, False, True)


def test_streamlit_run_works_under_a_base_path(visit):
    flags = ["--server.port=0", "--server.headless=true", "--server.baseUrlPath=class/knn"]
    with running([sys.executable, "-m", "streamlit", "run", "app.py", *flags]) as (_, url):
        assert url.startswith("http://127.0.0.1:")
        assert len(Explore(visit(at=url)).settled().highlighted()) == 5
