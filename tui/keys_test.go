package tui

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/tui/consent"
)

const tablesBegin, tablesEnd = "<!-- Generated from the key table: go test ./tui -update -->\n", "\n<!-- End of the generated part -->\n"

func TestKeysPageIsCurrent(t *testing.T) {
	const path = "../docs/keys.md"
	old, err := os.ReadFile(path)
	opening, rest, _ := strings.Cut(string(old), tablesBegin)
	_, closing, found := strings.Cut(rest, tablesEnd)
	if err != nil || !found {
		t.Fatalf("%s has no place for the tables: %v", path, err)
	}
	var page strings.Builder
	page.WriteString(opening + tablesBegin + "\n" + aboutApproval + "\n")
	for _, group := range keyTable() {
		fmt.Fprintf(&page, "\n## %s\n\n| Key | Does | Tab |\n|---|---|---|\n", group.name)
		for _, b := range group.bindings {
			where := "all"
			if b.tabs != nil {
				where = strings.ReplaceAll(strings.Trim(fmt.Sprint(b.tabs), "[]"), " ", ", ")
			}
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", strings.Join(b.keyNames(), "` `"), b.help, where)
		}
	}
	golden(t, path, page.String()+tablesEnd+closing)
}

func TestNoKeyHasTwoMeaningsOnATab(t *testing.T) {
	for on := tasksTab; on <= reposTab; on++ {
		var keys []string
		for _, b := range (&model{tab: on}).bindings() {
			for _, key := range b.keys {
				if slices.Contains(keys, key) {
					t.Errorf("%s has two meanings on %s", key, on)
				}
				keys = append(keys, key)
			}
		}
	}
}

func TestEveryKeyIsSafeOnEveryScreen(t *testing.T) {
	for _, s := range scenes() {
		s.play(t, func(c *console) {
			for _, b := range c.m.bindings() {
				on := c.m.tab
				c.tap(b.keys[0])
				c.fits(s.width, s.height)
				c.m.tab, c.m.prompt, c.m.overlay = on, nil, nil
			}
		})
	}
}

func TestTheFooterSaysWhatAKeyWouldDoNow(t *testing.T) {
	u := cascade()
	u.Tasks[3].Last().Diff = twoHunks
	withConsole(t, u, func(c *console) {
		c.resize(200, 30)
		c.press("space", "v")
		c.wait(consent.SettleTime)
		c.sees("n reject", "space take back", "c recheck attempt 1", "K keep attempt 1", "v short record")
		c.change(ended(u.Tasks[3], task.Reverted))
		c.wait(consent.SettleTime)
		c.sees("s start again", "c recheck   K keep   ")
		c.change(node(4, "api", task.Running))
		c.update(api.Update{Status: &api.Status{Paused: true}})
		c.wait(consent.SettleTime)
		c.sees("n stop", "p resume", "q quit")
		c.press("?")
		c.sees("q close")
	})
}

func TestAKeyThatTheTransitionsRefuseSaysWhy(t *testing.T) {
	onBranch := ended(waiting(1, "api", personsDiff), task.Reverted)
	onBranch.Kind = task.Issue
	for _, test := range []struct {
		key, says string
		task      task.Task
	}{
		{"u", "nothing to undo", waiting(1, "api", personsDiff)},
		{"c", "no attempt that failed its checks", waiting(1, "api", personsDiff)},
		{"n", "rejected already", ended(waiting(1, "api", personsDiff), task.Rejected)},
		{"K", "must pass its gates", onBranch},
	} {
		withConsole(t, boardOf(test.task), func(c *console) {
			c.press(test.key)
			c.sees(test.says)
			c.sent()
		})
	}
}
