"""The stub shows editors and type checkers the names that `import knnviz` gives."""

import ast
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import knnviz as kv

PACKAGE = Path(kv.__file__).parent
USER_CODE = """\
import knnviz as kv

data = kv.load("iris")
curve = kv.error_curve(kv.KNNClassifier(3).fit(data.X, data.y), data.X, data.y)
k: int = curve.best_k
text: str = curve.best_k  # assignment
curve.worst_k  # attr-defined
kv.neighbours(data.X)  # attr-defined
kv.neighbors(data.X, k="five")  # arg-type
kv.KNNRegressor(k=3)  # call-arg
"""


def test_the_stub_exports_the_public_names():
    stub = ast.parse((PACKAGE / "__init__.pyi").read_text(encoding="utf-8"))
    exported = {
        alias.asname: getattr(import_module(line.module), alias.name)  # A stub exports only `name as name`.
        for line in stub.body
        for alias in line.names
    }
    assert exported == {name: getattr(kv, name) for name in kv.__all__}
    assert (PACKAGE / "py.typed").is_file()


def test_mypy_finds_just_the_mistakes_of_a_user(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "user.py").write_text(USER_CODE, encoding="utf-8")
    # The stub hides __init__.py itself from mypy, so it is checked here under another name.
    (tmp_path / "lazy.py").write_bytes((PACKAGE / "__init__.py").read_bytes())
    command = [sys.executable, "-m", "mypy", "--no-color-output", tmp_path / "user.py", tmp_path / "lazy.py"]
    output = subprocess.run(command, cwd=PACKAGE.parent, capture_output=True, text=True).stdout
    reported = re.findall(r"(\w+\.pyi?):(\d+): error: .*\[([\w-]+)\]", output)
    lines = enumerate(USER_CODE.splitlines(), 1)
    assert reported == [("user.py", str(i), line.split("# ")[1]) for i, line in lines if "#" in line], output
