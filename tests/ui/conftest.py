import logging

import pytest


@pytest.fixture(autouse=True)
def no_guarded_fault(caplog):
    """A page turns a fault into a sentence and carries on, so only the log shows every one."""
    yield
    faults = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not faults, logging.Formatter().format(faults[0])
