"""What the reporters for Python's runners share: the events that events.go reads, and how an exception becomes one."""

import json
import os
import pprint
import traceback

# A runner that captures what the tests print redirects descriptor 1, but not this copy of it.
_out = os.fdopen(os.dup(1), "w")

with open(os.path.join(os.path.dirname(__file__), "selected.json"), encoding="utf-8") as _file:
    _selected = json.load(_file)
_selected = _selected and {os.path.realpath(name) for name in _selected}


def is_selected(path):
    return _selected is None or os.path.realpath(path) in _selected


def emit(kind, **fields):
    fields = {name: value[:20000] if isinstance(value, str) else value for name, value in fields.items()}
    _out.write("\x1emechanic " + json.dumps({"kind": kind, **fields}) + "\n")
    _out.flush()


def sides(got, expected):
    try:
        return {"got": pprint.pformat(got, width=100), "expected": pprint.pformat(expected, width=100)}
    except Exception:  # a __repr__ of the project's own
        return {}


def failure(error):
    """Describes an exception, with the two sides if one of unittest's assertions raised it."""
    frames = list(traceback.walk_tb(error.__traceback__))
    stack = [f"{frame.f_code.co_filename}:{line}" for frame, line in reversed(frames)]
    if isinstance(error, SyntaxError):
        stack.insert(0, f"{error.filename}:{error.lineno}")
    described = {"message": _message(error), "stack": "\n".join(stack)}
    for frame, _ in frames:
        if frame.f_code.co_name in ("assertEqual", "assertAlmostEqual", "assertCountEqual") and "__unittest" in frame.f_globals:
            return {**described, **sides(frame.f_locals.get("first"), frame.f_locals.get("second"))}
    return described


def _message(error, depth=0):
    lines = traceback.format_exception_only(type(error), error)
    message = (lines[-1] if isinstance(error, SyntaxError) else "".join(lines)).strip()
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return message + "\nCaused by: " + _message(cause, depth + 1) if cause and depth < 3 else message
