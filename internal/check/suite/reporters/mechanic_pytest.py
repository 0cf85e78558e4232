"""A reporter for pytest. It also passes over the files that are not in selected.json."""

import os

import pytest
from mechanic_events import emit, failure, is_selected, sides

_root = ""
_compared = {}
# Under pytest-xdist, the workers hand their reports to the process that started them.
_reports = "PYTEST_XDIST_WORKER" not in os.environ


def _place(nodeid):
    file, _, test = nodeid.partition("::")
    return {"file": os.path.join(_root, file), "test": test}


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config):
    early_config.known_args_namespace.cov_source = []  # keeps pytest-cov from starting
    raised = (yield).excinfo
    if raised and hasattr(raised[1], "path"):  # a conftest.py did not load
        emit("fail", file=str(raised[1].path), **failure(raised[1].__cause__ or raised[1]))


def pytest_configure(config):
    global _root
    _root = str(getattr(config, "rootpath", None) or config.rootdir)


def _ignores(path):
    return True if os.path.isfile(path) and not is_selected(path) and os.path.basename(path) != "__init__.py" else None


if int(pytest.__version__.split(".")[0]) >= 7:

    def pytest_ignore_collect(collection_path):
        return _ignores(str(collection_path))


def pytest_assertrepr_compare(op, left, right):
    _compared.clear()
    if op in ("==", "is"):
        _compared.update(sides(left, right))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call):
    report = (yield).get_result()
    if report.failed and call.excinfo:
        error = call.excinfo.value
        report.mechanic = {**(_compared if isinstance(error, AssertionError) else {}), **failure(error)}
    _compared.clear()


def pytest_runtest_logstart(nodeid):
    if _reports:
        emit("start", **_place(nodeid))


def pytest_runtest_logreport(report):
    if not _reports:
        return
    if report.failed:
        described = getattr(report, "mechanic", None) or {"message": str(report.longrepr)}
        emit("fail", line=(report.location[1] or 0) + 1, **_place(report.nodeid), **described)
    elif report.skipped or report.when == "call":
        emit("skip" if report.skipped else "pass", **_place(report.nodeid))


def pytest_exception_interact(call, report):
    if report.when == "collect":
        error = call.excinfo.value
        if isinstance(error, pytest.Collector.CollectError):
            error = error.__cause__ or error
        emit("fail", file=_place(report.nodeid)["file"], **failure(error))


def pytest_sessionfinish(session, exitstatus):
    if exitstatus == 5:  # no tests, which mechanic counts for itself
        session.exitstatus = 0
    if _reports and exitstatus in (0, 1, 5) and not session.shouldstop:
        emit("end")
