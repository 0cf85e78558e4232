# Compiles each source it is sent, runs none, and answers with the first syntax error.
import json
import sys

for length in sys.stdin.buffer:
    answer = {"Minor": sys.version_info.minor}
    try:
        compile(sys.stdin.buffer.read(int(length)), "<source>", "exec", dont_inherit=True)
    except SyntaxError as error:
        answer.update(Line=error.lineno or 1, Column=error.offset or 1, Message=error.msg)
    except (ValueError, RecursionError, MemoryError) as error:
        answer.update(GaveUp=type(error).__name__)  # That says nothing about the syntax.
    print(json.dumps(answer), flush=True)
