package tui

import (
	"errors"
	"testing"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

func TestASuggestionOfABatchNeedsNobodyUnlessTheBatchIsCutShort(t *testing.T) {
	u := improvement()
	withConsole(t, u, func(c *console) {
		c.errors[api.DecideEach] = errors.New("the server stopped")
		ends := c.m.decideEach(api.Command{Op: api.DecideEach, Each: []api.Command{{Op: api.Approve, Task: 2}}})
		committed := ended(u.Tasks[1], task.Applied)
		committed.State, committed.Steps = task.Waiting, []task.Step{{Name: "publish", Status: task.StepWaiting}}
		c.change(committed)
		c.lacks("needs you")
		c.lacks("1 waiting")

		c.run(ends)
		c.settle()
		c.sees("needs you", "1 waiting", "the server stopped")
	})
}
