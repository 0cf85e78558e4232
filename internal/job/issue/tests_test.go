package issue_test

import (
	"strings"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/task"
)

const (
	oldAssertion = "  assert.equal(average([2, 4]), 3);"
	pinsTheBug   = "require('node:test')('no prices', () => {\n  assert.ok(Number.isNaN(average([])));\n});\n"
)

var addedCase = Block(cartTest, oldAssertion, oldAssertion+"\n  assert.equal(average([]), 0);")

func TestTheNewTestJoinsTheFileOfItsKind(t *testing.T) {
	s := testedShop(t, nil)
	s.open("bug")
	s.Model.Say(aBug, addedCase, Block("src/cart.js", buggyLine, "  return prices.length ? sum / prices.length : 7;"), goodFix)
	s.issue(task.Applied, "", "--yes")

	asked := s.Model.Requests()
	Contains(t, asked[1].Prompt, "Add one short test to "+cartTest, oldAssertion)
	Contains(t, asked[2].Prompt, "+  assert.equal(average([]), 0);", "NaN")
	Contains(t, asked[3].Prompt, "expected: 0", "actual: 7")
	lacks(t, s.oneOfEach(1).Body, "Existing tests")
	if changed := s.inOrigin("diff", "--name-only", "main", branch); changed != "src/cart.js\n"+cartTest {
		t.Errorf("the branch changes %q", changed)
	}
}

func TestAFixThatMustChangeAnOldTestWaitsAndSaysWhy(t *testing.T) {
	s := newShop(t, settings{"maxAttempts": 3}, files{cartTest: testOf(strings.TrimSpace(oldAssertion)) + "\n" + pinsTheBug})
	s.configure(settings{"maxAttempts": 3}, realTests)
	s.open("bug")
	s.Model.Say(aBug, addedCase, goodFix,
		goodFix+Block(cartTest, "average([]), 0", "0, 0"),
		goodFix+Block(cartTest, "  assert.ok(Number.isNaN(average([])));", "  assert.ok(!Number.isNaN(average([])));"))
	waiting := s.issue(task.Waiting, "", "--yes")
	s.nothingLeft()
	record := s.record(waiting.ID)
	Contains(t, record, "changes an existing test at "+cartTest+":8", "tests failed", "must pass as it is")
	lacks(t, record, "new test failed")
	Contains(t, s.Model.Requests()[3].Prompt, "change that expectation too")

	s.Run(0, "approve", waiting.ID.String())
	Contains(t, s.oneOfEach(1).Body, "Existing tests that change", "-   assert.ok(Number.isNaN", "+   assert.ok(!Number.isNaN", "as they were, they fail with it", "no prices")
}

func TestTheNewTestMayBeARowInAFixture(t *testing.T) {
	const rows = "test/fixtures/averages.json"
	s := newShop(t, nil, files{
		rows:     "[\n  [[2, 4], 3]\n]\n",
		cartTest: testOf("for (const [prices, want] of require('./fixtures/averages.json')) assert.equal(average(prices), want);"),
	})
	s.configure(nil, realTests)
	s.open("bug")
	s.Model.Say(aBug, Block(rows, "  [[2, 4], 3]", "  [[1], 1],\n  [[2, 4], 3]"), Block(rows, "  [[2, 4], 3]", "  [[], 0],\n  [[2, 4], 3]"), goodFix)
	s.issue(task.Applied, "", "--yes")

	Contains(t, s.Model.Requests()[2].Prompt, "passes without a fix")
	if changed := s.inOrigin("diff", "--name-only", "main", branch); changed != "src/cart.js\n"+rows {
		t.Errorf("the branch changes %q", changed)
	}
}

func TestTheNewTestMayJoinAFileThatIsFarFromTheLikeliest(t *testing.T) {
	const far = "test/z.test.js"
	others := files{far: "require('node:test')('z', () => {\n  // more\n});\n"}
	for _, name := range strings.Split("abcdefghijklmn", "") {
		others["test/"+name+".test.js"] = ""
	}
	s := newShop(t, nil, others)
	s.configure(nil, settings{"test": "node --test " + far})
	s.open("bug")
	s.Model.Say(aBug, Block(far, "  // more", "  require('node:assert').equal(require('../src/cart.js').average([]), 0);"), goodFix)
	s.issue(task.Applied, "", "--yes")
	Contains(t, s.inOrigin("diff", "--name-only", "main", branch), far)
}
