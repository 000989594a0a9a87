"""Starting the app. KNNVIZ_COMMAND names an installed command to try in place of the checkout's."""

import os
import subprocess
import sys

import requests
from playwright.sync_api import expect

from tests.browser.driving import ROOT, Explore, running, serving, upload, wait_until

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
        expect(shown.part("reading")).to_contain_text("Error rate at k = ")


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


def test_an_upload_is_forgotten_after_its_visitor_leaves(visit):
    brief = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1", "KNNVIZ_KEEP_MINUTES": "0.03"}
    with serving(env=os.environ | brief) as url:
        shown = Explore(visit(at=url)).settled()
        with shown.changing():
            upload(shown.page, "secret.csv", b"a,b,class\n1.5,2,x\n3.5,9,y\n2.5,4,x\n")
        shown.page.get_by_role("button", name="Export").click()
        with shown.page.expect_download() as handout:
            shown.page.get_by_role("button", name="Handout").click()
        handout.value.path()
        address = f"{url}knnviz/ask/{shown.root.get_attribute('data-token')}"
        assert requests.post(address, json={"ask": "overview"}).ok
        own_address = shown.page.url
        shown.page.close()
        wait_until(lambda: requests.post(address, json={"ask": "overview"}).status_code == 404)
        wait_until(lambda: requests.get(handout.value.url).status_code == 404)
        (later := shown.page.context.new_page()).goto(own_address)
        expect(later.get_by_text("The server no longer has the work")).to_be_visible()
