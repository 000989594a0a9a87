"""How kernels are compiled."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numba
import numpy as np

from knnviz.engine.kernels import EDITION

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counts, which threads would fight over, are left out (`_nrt`).
_compiler: Any = partial(numba.njit, nogil=True, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)

# An index that Numba need not check for counting from the end.
unsigned: Any = np.uint32
# Numba compiles a step again for each width of integer, and for each constant, that it is called with.
int64: Any = np.int64


def kernel(function: Function) -> Function:
    """Compile, on first use, a function that Python calls, and keep the result on disk."""
    function.__qualname__ += f"_{EDITION}"
    try:
        return _compiler(cache=True, fastmath=False)(function)
    except RuntimeError:  # Numba has found no folder that it may write to.
        return _compiler(fastmath=False)(function)


def step(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return _compiler(no_cpython_wrapper=True, fastmath=False)(function)


def inline(function: Function) -> Function:
    """A step that is merged into its caller before either is compiled."""
    return _compiler(inline="always")(function)


def vector_step(function: Function) -> Function:
    """A step on finite numbers whose sums may run in any order, so that they vectorise."""
    flags = {"reassoc", "contract", "nnan", "nsz"}
    return _compiler(no_cpython_wrapper=True, fastmath=flags)(function)
