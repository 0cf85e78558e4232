package tui

import (
	"errors"
	"strings"
	"testing"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

func TestOneRowSaysWhetherTheProjectIsGreen(t *testing.T) {
	tests := func(state task.Health, short string) func(*api.Update) {
		return func(u *api.Update) { u.Status.Checks[2].State, u.Status.Checks[2].Short = state, short }
	}
	found := func(kinds ...task.Kind) func(*api.Update) {
		return func(u *api.Update) {
			for i, kind := range kinds {
				u.Tasks = append(u.Tasks, task.Task{ID: int64(i + 1), State: task.Rejected, Standing: true, Finding: task.Finding{Kind: kind}})
			}
		}
	}
	for want, change := range map[string]func(*api.Update){
		"✓ passing ● types ● tests 212 pass not checked: lint":               found(task.Issue, task.Log),
		"✓ passing ● types ● tests 212 pass not checked: lint, 3 files":      func(u *api.Update) { u.Status.SkippedFiles = 3 },
		"✓ nothing new ● types ● tests 212 pass not checked: lint":           func(u *api.Update) { u.Status.OldFailures = 3 },
		"✕ failing ● types ✕ tests 2 new not checked: lint":                  tests(task.Down, "2 new"),
		"? unsure ● types ◐ tests no verdict not checked: lint":              tests(task.Degraded, "no verdict"),
		"◐ checking ● types · tests checking not checked: lint":              tests(task.Unknown, "checking"),
		"✕ failing ✕ syntax 1 broken ✕ contracts 2 behind not checked: lint": found(task.Syntax, task.Contract, task.Contract),
		"– no verdict not checked: lint":                                     func(u *api.Update) { u.Status.Checks, u.Status.CheckedFiles = u.Status.Checks[1:2], 0 },
	} {
		u := boardOf()
		u.Status.Checks = sampleChecks()
		change(&u)
		withConsole(t, u, func(c *console) {
			c.resize(80, 24)
			if got := strings.Join(strings.Fields(strings.Split(c.screen(), "\n")[1]), " "); got != want {
				c.Errorf("the row is %q, want %q", got, want)
			}
		})
	}
}

func TestAConsoleThatIsCutOffIsNotGreen(t *testing.T) {
	withConsole(t, boardOf(), func(c *console) {
		c.sees("✓ passing")
		c.hangUp(errors.New("no socket"))
		c.wait(2 * reconnectEvery)
		c.sees("? out of date")
	})
}

func TestTheNoticesSayWhyACheckDoesNotRun(t *testing.T) {
	withConsole(t, cascade(), func(c *console) {
		c.press("!")
		c.sees("○ lint    repair.watch leaves it out", "● tests   212 pass · vitest")
	})
}
