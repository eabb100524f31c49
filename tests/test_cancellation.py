"""Giving up a run of a Session."""

import multiprocessing

import pytest
from sandbox import AMD, INCLUDE, RULE, Sandbox, kernel_source

from sycl_lint.config.options import Options
from sycl_lint.driver.cancellation import Cancelled
from sycl_lint.session import Session


def test_an_idle_worker_outlives_a_cancelled_run(sandbox: Sandbox) -> None:
    path = sandbox.write("a.cpp", INCLUDE + kernel_source(32))
    options = Options(targets=(AMD,), use_cache=False, jobs=1)
    with Session() as session:
        session.check(options)
        workers = multiprocessing.active_children()
        with pytest.raises(Cancelled):
            session.check(options, lambda: True)
        assert [each.rule for each in session.check(options, lambda: False).diagnostics] == [RULE]
        assert (multiprocessing.active_children(), session.analysed_files) == (workers, {str(path)})
