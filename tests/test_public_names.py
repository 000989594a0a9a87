"""Every public name has a docstring that covers its parameters, and examples that give what they show."""

import dataclasses
import doctest
import inspect
import re
from functools import cached_property

import pytest

import knnviz as kv
from knnviz.analysis.explanation import Explanation
from knnviz.analysis.inspection.duplicates import Flattery
from knnviz.analysis.inspection.report import Report
from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.data.dataset import Dataset
from knnviz.engine.neighbors import Neighbors

RESULTS = [Dataset, Neighbors, ErrorCurve, Explanation, Report, Flattery]
# Members that knnviz's own modules share, and that users are not meant to rely on.
INTERNAL = {
    "KNNClassifier": {"code", "fitted"},
    "KNNRegressor": {"code", "fitted"},
    "Dataset": {
        "repairs",
        "guesses",
        "having",
        "measures",
        "row_names",
        "names",
        "vectors",
        "origin",
        "flattened",
    },
    "Neighbors": {"preprocessor", "training", "queries"},
    "ErrorCurve": {"estimate", "weights", "validation", "remarks"},
    "Report": {
        "row_labels",
        "positions",
        "features",
        "target",
        "preprocessor",
        "names",
        "target_name",
        "statements",
    },
}


def public_objects():
    """The names in `kv`, the result classes, and the methods that knnviz gives those classes."""
    for owner in [getattr(kv, name) for name in kv.__all__] + RESULTS:
        yield owner.__name__, owner
        for name, method in inspect.getmembers(owner, inspect.isfunction):
            if is_public(owner, name) and method.__module__.startswith("knnviz."):
                yield f"{owner.__name__}.{name}", method


def is_public(owner, member):
    return not member.startswith("_") and member not in INTERNAL.get(owner.__name__, ())


def section(documented, title):
    """The lines under a numpydoc heading."""
    parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.cleandoc(documented.__doc__ or ""), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True)).get(title, "")


def described(documented, title):
    """The names in a section that have a type and, on the next line, a description."""
    entries = re.findall(r"^(\S.*?) : .+\n {4}\S", section(documented, title), flags=re.MULTILINE)
    return [name.lstrip("*") for entry in entries for name in entry.split(", ")]


PUBLIC = dict(public_objects())
RESULT_NAMES = [name for name, value in PUBLIC.items() if value in RESULTS]
CALLED = [name for name in PUBLIC if name not in [*RESULT_NAMES, "InputError"]]


@pytest.mark.parametrize("name", PUBLIC)
def test_the_examples_give_what_they_show(name):
    examples = doctest.DocTestParser().get_doctest(section(PUBLIC[name], "Examples"), {}, name, None, 0)
    assert any(example.want for example in examples.examples)
    assert doctest.DocTestRunner(verbose=False).run(examples).failed == 0


@pytest.mark.parametrize("name", CALLED)
def test_every_parameter_is_described_in_order(name):
    parameters = [
        parameter for parameter in inspect.signature(PUBLIC[name]).parameters if parameter != "self"
    ]
    assert described(PUBLIC[name], "Parameters") == parameters


@pytest.mark.parametrize("name", [name for name in CALLED if inspect.isfunction(PUBLIC[name])])
def test_every_function_says_what_it_returns(name):
    assert section(PUBLIC[name], "Returns").strip()


@pytest.mark.parametrize("name", RESULT_NAMES)
def test_every_attribute_of_a_result_is_described(name):
    result = PUBLIC[name]
    members = [field.name for field in dataclasses.fields(result)]
    members += [key for key, value in vars(result).items() if isinstance(value, property | cached_property)]
    assert set(described(result, "Attributes")) == {member for member in members if is_public(result, member)}
