"""Runs unittest with a reporter, and passes over the files that are not in selected.json."""

import sys
import unittest

from mechanic_events import emit, failure, is_selected


def _place(test):
    test = getattr(test, "test_case", test)  # a subtest's failure is its test's
    name, module = test.id(), type(test).__module__
    if module == "unittest.suite":  # "setUpClass (module.Class)" stands for the tests that it kept from running
        module = name.partition("(")[2].rstrip(")")
        module = module if module in sys.modules else module.rpartition(".")[0]
        name = ""
    return {"file": getattr(sys.modules.get(module), "__file__", ""), "test": name.replace(module + ".", "", 1)}


class Loader(unittest.TestLoader):
    path = None

    def _find_test_path(self, full_path, *args, **kwargs):
        self.path = full_path
        return super()._find_test_path(full_path, *args, **kwargs)

    def _match_path(self, path, full_path, pattern):
        return super()._match_path(path, full_path, pattern) and is_selected(full_path)

    def _get_module_from_name(self, name):
        """unittest keeps only the text of an error in an import."""
        try:
            return super()._get_module_from_name(name)
        except unittest.SkipTest:
            raise
        except BaseException as error:
            emit("fail", file=self.path if self.path.endswith(".py") else self.path + "/__init__.py", **failure(error))
            raise


class Result(unittest.TextTestResult):
    """Describes a failure first, since unittest then cuts the assertion's frames from the traceback."""

    def _emit(self, kind, test, **fields):
        if type(test).__module__ != "unittest.loader":  # which stands for a file that did not load
            emit(kind, **_place(test), **fields)

    def startTest(self, test):
        super().startTest(test)
        self._emit("start", test)

    def stopTest(self, test):
        super().stopTest(test)
        self._emit("skip", test)

    def addSuccess(self, test):
        super().addSuccess(test)
        self._emit("pass", test)

    def addFailure(self, test, err):
        self._emit("fail", test, **failure(err[1]))
        super().addFailure(test, err)

    def addError(self, test, err):
        self._emit("fail", test, **failure(err[1]))
        super().addError(test, err)

    def addSubTest(self, test, subtest, err):
        if err:
            described = failure(err[1])
            described["message"] += "\nin " + subtest.id().partition(" ")[2]
            self._emit("fail", test, **described)
        super().addSubTest(test, subtest, err)

    def addUnexpectedSuccess(self, test):
        super().addUnexpectedSuccess(test)
        self._emit("fail", test, message="passed, but is marked as an expected failure")


class Runner(unittest.TextTestRunner):
    resultclass = Result


result = unittest.main(module=None, testLoader=Loader(), testRunner=Runner, exit=False).result
emit("end")
sys.exit(not result.wasSuccessful())
