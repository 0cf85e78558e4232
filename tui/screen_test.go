package tui

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/api"
	"mechanic/internal/dev/plaintest"
	"mechanic/internal/task"
)

var update = flag.Bool("update", false, "rewrite the golden screens and docs/keys.md")

func TestMain(m *testing.M) {
	if os.Getenv(asConsole) != "" {
		os.Exit(runSample())
	}
	time.Local = time.UTC
	os.Exit(m.Run())
}

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || string(want) != got {
		t.Errorf("%s is out of date; if this is right, run go test ./tui -update:\n%s", path, got)
	}
}

type scene struct {
	name          string
	width, height int
	board         api.Update
	keys          []string
}

func scenes() []scene {
	empty := boardOf()
	empty.Status.Watching, empty.Status.Notices = []string{"2 contracts", "412 source files"}, []string{"dump.json is over 5 MB, and is not checked"}
	empty.Status.Checks, empty.Status.SkippedFiles = sampleChecks(), 1
	return []scene{
		{"five-files", 80, 24, boardOf(waiting(1, "api", filesDiff(5))), nil},
		{"cascade", 120, 28, cascade(), nil},
		{"cascade-80", 80, 24, cascade(), nil},
		{"cascade-small", 50, 15, cascade(), nil},
		{"side-by-side", 150, 16, boardOf(waiting(1, "api", twoHunks)), []string{"l", "]", "space"}},
		{"empty", 80, 20, empty, nil},
		{"probes", 100, 18, cascade(), []string{"2", "j", "j", "j"}},
		{"history", 100, 20, cascade(), []string{"3", "j"}},
		{"repos", 80, 12, boardOf(waiting(1, "api", personsDiff)), []string{"4", "a"}},
		{"improvement", 100, 20, improvement(), []string{"k"}},
		{"quarantine", 100, 20, improvement(), nil},
		{"issue", 100, 34, issue(), nil},
		{"help", 120, 32, boardOf(), []string{"?"}},
	}
}

func (s scene) play(t *testing.T, test func(c *console)) {
	t.Run(s.name, func(t *testing.T) {
		withConsole(t, s.board, func(c *console) {
			c.replies[api.History] = api.Reply{Tasks: s.board.Tasks}
			c.replies[api.ListRepos] = api.Reply{Repos: []api.Repo{
				{Root: "/srv/people", Name: "people", LastRun: epoch, Last: "2 applied", Waiting: 1}, {Root: "/srv/shop", Name: "shop", Paused: true}}}
			c.resize(s.width, s.height)
			c.tap(s.keys...)
			c.wait(time.Second)
			test(c)
		})
	})
}

func TestGoldenScreens(t *testing.T) {
	for _, s := range scenes() {
		s.play(t, func(c *console) {
			golden(c.T, "testdata/"+s.name+".txt", regexp.MustCompile(`(?m) +$`).ReplaceAllString(c.screen(), "")+"\n")
		})
	}
}

func (c *console) fits(width, height int) {
	c.Helper()
	rows := strings.Split(c.screen(), "\n")
	for _, row := range rows {
		if ansi.StringWidth(row) > width || len(rows) != height {
			c.Fatalf("the frame does not fit %d×%d:\n%s", width, height, c.screen())
		}
	}
}

func TestEveryScreenFitsEverySize(t *testing.T) {
	for _, s := range scenes() {
		s.play(t, func(c *console) {
			for width := 1; width <= 200; width += 1 + width/12 {
				height := 1 + width*7%50
				c.resize(width, height)
				c.fits(width, height)
			}
			for height := 1; height <= 14; height++ {
				c.resize(80-height%2, height)
				c.fits(80-height%2, height)
			}
		})
	}
}

func TestTheDiffKeepsEightyColumns(t *testing.T) {
	line := "+" + strings.Repeat("word ", 14) + "end"
	withConsole(t, boardOf(waiting(1, "api", "--- a/a.js\n+++ b/a.js\n@@ -0,0 +1 @@\n"+line+"\n")), func(c *console) {
		for width := 80; width <= 200; width += 4 {
			c.resize(width, 24)
			c.sees(line[1:], "needs you")
		}
	})
}

func TestALongDiffOpensWithItsFiles(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {160, 45}} {
		u := cascade()
		u.Tasks[3].Last().Diff = filesDiff(5)
		withConsole(t, u, func(c *console) {
			c.resize(size[0], size[1])
			c.sees("5 files +5 −5", "route0.js +1 −1", "route4.js +1 −1", "email } = body")
			c.press("[")
			c.sees("▸ hunk 5 of 5")
			c.press("]")
			c.sees("▸ hunk 1 of 5", "email, age }")
			c.press("y")
			c.sent(approval(4, 2))
		})
	}
}

func TestManyCommandsGoUnderALongDiff(t *testing.T) {
	whole := waiting(1, "api", filesDiff(5))
	whole.Last().Checks = []task.Check{{Name: "lint", Status: task.Skip}}
	for i := range 6 {
		whole.Last().Checks = append(whole.Last().Checks, task.Check{Name: "verify", Command: fmt.Sprint("node --test part", i), Status: task.NotRun})
	}
	withConsole(t, boardOf(whole), func(c *console) {
		c.resize(80, 24)
		c.sees("– lint skipped  to run: 6 commands, listed under the diff")
		c.press("l", "G")
		c.sees("node --test part0", "node --test part5")
	})
}

func TestAnIssuesFixNamesTheTestThatGoesWithIt(t *testing.T) {
	fix := waiting(1, "#7 Age is dropped", personsDiff)
	fix.Kind, fix.Steps = task.Issue, []task.Step{{Name: "test", Status: task.StepDone, Kept: []task.Change{{Path: "test/age.test.js"}}}}
	withConsole(t, boardOf(fix), func(c *console) { c.sees("goes with the change to test/age.test.js") })
}

func TestASmallScreenSaysWhyASuggestionIsQuarantined(t *testing.T) {
	u := improvement()
	u.Tasks[1].Reason, u.Tasks[1].Last().Diff = "second: `age` is never used.", longDiff(20)
	withConsole(t, u, func(c *console) {
		c.resize(80, 24)
		c.sees("quarantined  second is unsure", "value0")
	})
}

func TestAListOfFilesIsNotTheDiff(t *testing.T) {
	withConsole(t, boardOf(waiting(1, "api", filesDiff(200))), func(c *console) {
		c.resize(80, 24)
		c.sees("200 files")
		c.press("y")
		c.sees("out of sight")
		c.sent()
		c.press("pgdown", "pgdown", "pgdown", "pgdown", "y")
		c.sent(approval(1, 1))
	})
}

func TestResizingWhileStreamingKeepsTheEndInSight(t *testing.T) {
	withConsole(t, boardOf(node(1, "api", task.Running)), func(c *console) {
		for i, size := range [][2]int{{160, 50}, {60, 15}, {160, 50}} {
			c.resize(size[0], size[1])
			c.update(api.Update{Live: []task.Live{{Task: 1, Phase: "proposing", TokensPerSecond: 41, Diff: longDiff(200 * (i + 1))}}})
			c.fits(size[0], size[1])
			c.sees(fmt.Sprint("value", 100*(i+1)-1), "proposing", "41 tok/s")
		}
		if c.tap("q"); !c.quit {
			c.Fatal("q did not quit")
		}
	})
}

func TestStrangersTextStaysText(t *testing.T) {
	const evil = "a\x1b[2J\x1b]8;;http://x\a\rb\u202ec\u009bd"
	found := waiting(1, evil, "--- a/"+evil+"\n+++ b/"+evil+"\n@@ -1 +1 @@\n-x\n+"+evil+"\n")
	found.Kind, found.Group, found.Message, found.Detail, found.File, found.Line, found.Reason = task.Log, evil, evil, evil+" &#27;[2J", evil, 1, evil
	found.Then, found.Steps = []task.Follower{{Node: evil}}, []task.Step{{Name: evil, Note: evil, Detail: evil}, {}}
	found.Last().Checks = []task.Check{{Name: evil, Status: task.Fail, Summary: evil, Output: evil}}
	found.Last().Reviews = []task.Review{{Reviewer: evil, Reason: evil}}
	u := api.Update{Tasks: []task.Task{found}, Status: &api.Status{Project: evil, Model: evil, Notices: []string{evil},
		Probes: []task.Probe{{Name: evil, State: task.Down, Short: evil, Detail: evil}}}}
	withConsole(t, u, func(c *console) {
		c.replies[api.History], c.errors[api.ListRepos] = api.Reply{Tasks: u.Tasks}, errors.New(evil)
		c.resize(160, 40)
		for _, key := range []string{"1", "2", "3", "4", "!"} {
			c.tap(key)
			c.sees("a^[[2J^[]8;;http://x^G^Mb<U+202E>c<U+009B>d")
			view := c.m.View()
			text := regexp.MustCompile(`\x1b\[[\d;]*m|\n`).ReplaceAllString(view.Content, "") + view.WindowTitle
			if !plaintest.Safe(text) {
				c.Fatalf("after %s, the terminal is sent %q", key, text)
			}
		}
	})
}

func TestWithoutColourEverythingStillShows(t *testing.T) {
	withConsole(t, cascade(), func(c *console) {
		coloured := c.screen()
		c.send(tea.ColorProfileMsg{Profile: colorprofile.ASCII})
		content := c.m.View().Content
		if code := regexp.MustCompile(`\x1b\[[\d;]*\d\d[\d;]*m`).FindString(content); code != "" {
			c.Fatalf("a colour was sent: %q", code)
		}
		if c.screen() != coloured || !strings.Contains(content, "\x1b[7m, age") {
			c.Fatalf("want the same text, with the changed words reversed:\n%q", content)
		}
		c.sees("▌└─ ▸ api", "needs you")
	})
}

func TestAnIdleConsoleDrawsNothing(t *testing.T) {
	withConsole(t, cascade(), func(c *console) {
		c.wait(5 * time.Second)
		before := c.frames
		if c.wait(10 * time.Minute); c.frames != before {
			c.Fatalf("drew %d frames with nothing happening", c.frames-before)
		}
	})
}

func TestTheStripGivesUpTroubleLast(t *testing.T) {
	withConsole(t, cascade(), func(c *console) {
		for width := 60; width <= 240; width += 9 {
			c.resize(width, 15+width%30)
			c.sees("◐ content stalled 40m", "✕ similarity 3d", "9/11 healthy")
		}
		c.resize(30, 15)
		c.sees("✕ similarity")
	})
}

func TestTheTabsStayWhereTheyAre(t *testing.T) {
	withConsole(t, cascade(), func(c *console) {
		for width := 50; width <= 130; width += 10 {
			c.resize(width, 24)
			c.update(api.Update{Snapshot: true})
			idle := strings.Index(c.screen(), "  4")
			busy := cascade()
			busy.Live = []task.Live{{Task: 1, TokensPerSecond: 41}}
			c.update(busy)
			if c.sees("▸ 1 waiting"); strings.Index(c.screen(), "  4") != idle {
				c.Fatalf("the tabs moved:\n%s", c.screen())
			}
		}
	})
}

func TestTheEmptyScreenSaysWhatIsWrongWithAProbe(t *testing.T) {
	u := boardOf()
	u.Status.Probes = sampleProbes()
	withConsole(t, u, func(c *console) { c.sees("No fix is waiting.", "probe similarity is down  saw 3d") })
}
