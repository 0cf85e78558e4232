package task

// Kind names the job that a task belongs to.
type Kind string

const (
	Contract Kind = "contract"
	Syntax   Kind = "syntax"
	Log      Kind = "log"
	Type     Kind = "type"
	Lint     Kind = "lint"
	Test     Kind = "test"
	Issue    Kind = "issue"
	Improve  Kind = "improve"
)

// Traits are how a kind's tasks are treated. They are declared here and not by the job,
// because the console and the history need them where no job is running.
type Traits struct {
	// OnBranch work lands on a branch of the git copy. It never holds the checkout or follows
	// its saves, has nothing there to undo, and cannot skip its checks.
	OnBranch bool
	// Resumes means that a task which has begun goes on after a restart, in the mode that it
	// was started in, whatever has become of its finding.
	Resumes bool
	// Reverts means that the job can take a task's commit off its branch, in an UndoStep.
	Reverts bool
	// LowPriority work yields the model to any other.
	LowPriority bool
	// Repair kinds share their limits, and so run unasked one at a time.
	Repair bool
	// RulesFirst tasks try their rules as soon as they are found, without waiting for the model.
	RulesFirst bool
	// SlowRules run tests, so the quick rules of other kinds do not wait behind them.
	SlowRules bool
	// Slow kinds are found by running the project's tools, so `check` leaves them out unless asked.
	Slow bool
	// Untrusted tasks may go ahead, unverified, in a project that is not trusted.
	Untrusted bool
}

var traits = map[Kind]Traits{
	Contract: {},
	Syntax:   {Repair: true, RulesFirst: true, Untrusted: true},
	Log:      {Repair: true},
	Type:     {Repair: true, RulesFirst: true, Slow: true},
	Lint:     {Repair: true, RulesFirst: true, Slow: true},
	Test:     {Repair: true, RulesFirst: true, SlowRules: true, Slow: true},
	Issue:    {OnBranch: true, Resumes: true, LowPriority: true},
	Improve:  {OnBranch: true, Reverts: true, Resumes: true, LowPriority: true},
}

// Traits returns the kind's traits.
func (k Kind) Traits() Traits { return traits[k] }

// OnBranch reports whether the task's work lands on a branch, and not in the checkout.
func (t *Task) OnBranch() bool { return t.Kind.Traits().OnBranch }

// InCheckout lists the kinds that are found in the checkout, in the order in which to fix them.
// A file that does not parse fails every other check.
var InCheckout = []Kind{Syntax, Contract, Type, Lint, Log, Test}
