package suite

import (
	"os"
	"path/filepath"
	"testing"

	"mechanic/internal/dev/testenv"
)

const pythonSums = "def add(a, b):\n    return a - b\ndef boom():\n    raise KeyError('x')\n"

func TestPytest(t *testing.T) {
	script, err := filepath.EvalSymlinks(testenv.Tool(t, "pytest"))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PYTHONPATH", filepath.Dir(script))
	t.Setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
	e := newExample(t, "", map[string]string{
		"pytest.ini": "[pytest]\naddopts = -x", "src/sums.py": pythonSums,
		"tests/test_a.py": `import pytest, sums
class TestSums:
    @pytest.mark.parametrize("n", [0, 2])
    def test_adds(self, n):
        assert sums.add(1, n) == 1 + n
def test_raises():
    sums.boom()
@pytest.mark.skip
def test_later(): pass
`,
		"tests/test_b.py": "import sums, gone", "tests/test_c.py": "def test_unrelated(): assert False",
	})
	before := testenv.Fingerprint(t, string(e.Dir))
	e.want(e.run(Selection{Changed: []string{"src/sums.py"}}), 1,
		"tests/test_a.py:5 TestSums::test_adds[2]: want 3, got -1", "tests/test_a.py:7 test_raises in src/sums.py:4", "tests/test_b.py did not load")
	if _, err := os.Stat(e.Dir.Abs(".pytest_cache")); err == nil || testenv.Fingerprint(t, string(e.Dir)) != before {
		t.Error("the run left something in the project")
	}
	testenv.Write(t, string(e.Dir), map[string]string{"tests/conftest.py": "import gone"})
	e.want(e.run(Selection{Changed: []string{"tests/conftest.py"}}), 0, "tests/conftest.py did not load")
}

func TestUnittest(t *testing.T) {
	e := newExample(t, "", map[string]string{
		"sums.py": pythonSums,
		"tests/test_a.py": `import os, unittest, sums
class Sums(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(sums.add(1, 2), 3)
    def test_raises(self):
        with self.subTest(n=1): sums.boom()
    def test_passes(self): pass
    def test_the_end(self): os._exit(0)
`,
		"tests/test_b.py": "import unittest, sums, gone", "tests/test_c.py": "import unittest, gone",
	})
	e.want(e.run(Selection{Changed: []string{"sums.py"}}), 1,
		"tests/test_a.py:4 Sums.test_adds: want 3, got -1", "tests/test_a.py:6 Sums.test_raises in sums.py:4", "tests/test_a.py:0 Sums.test_the_end", "tests/test_b.py did not load")
}
