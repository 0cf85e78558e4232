package tui

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/themes"
)

// wire passes a value through JSON, as the socket does.
func wire[T any](value T) T {
	decoded, err := task.Decode[T](task.Encode(value))
	if err != nil {
		panic(err)
	}
	return decoded
}

// fakeClient records commands and gives set answers.
type fakeClient struct {
	mu       sync.Mutex
	updates  chan api.Update
	watchErr error
	commands []api.Command
	replies  map[api.Op]api.Reply
	errors   map[api.Op]error
}

func newFakeClient() *fakeClient {
	return &fakeClient{replies: map[api.Op]api.Reply{}, errors: map[api.Op]error{}}
}

func (f *fakeClient) Watch(ctx context.Context) (<-chan api.Update, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watchErr != nil {
		return nil, f.watchErr
	}
	f.updates = make(chan api.Update, 1)
	context.AfterFunc(ctx, func() { f.hangUp(ctx.Err()) })
	return f.updates, nil
}

// hangUp ends the watch, and has later ones fail with err if that is set.
func (f *fakeClient) hangUp(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watchErr = err; f.updates != nil {
		close(f.updates)
		f.updates = nil
	}
}

func (f *fakeClient) Do(_ context.Context, cmd api.Command) (api.Reply, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.commands = append(f.commands, wire(cmd))
	return wire(f.replies[cmd.Op]), f.errors[cmd.Op]
}

// console runs the model as Bubble Tea would, in a bubble whose clock moves only in wait.
type console struct {
	*testing.T
	*fakeClient
	m             *model
	msgs          chan tea.Msg
	frames, bells int
	quit          bool
}

// withConsole starts a console of 100×30 on a snapshot.
func withConsole(t *testing.T, snapshot api.Update, test func(c *console)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		theme, err := themes.Load("")
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		c := &console{T: t, fakeClient: newFakeClient(), msgs: make(chan tea.Msg, 1000)}
		c.m = newModel(ctx, c.fakeClient, Options{Theme: theme})
		defer time.Sleep(time.Hour) // Timers that are still set run out.
		defer cancel()
		c.run(c.m.Init())
		c.resize(100, 30)
		snapshot.Snapshot = true
		c.update(snapshot)
		test(c)
	})
}

func (c *console) run(cmd tea.Cmd) {
	if cmd != nil {
		go func() { c.msgs <- cmd() }()
	}
}

// settle handles messages until only timers are left.
func (c *console) settle() {
	for synctest.Wait(); len(c.msgs) > 0; synctest.Wait() {
		switch msg := (<-c.msgs).(type) {
		case tea.BatchMsg:
			for _, cmd := range msg {
				c.run(cmd)
			}
		case tea.RawMsg:
			c.bells++
		case tea.QuitMsg:
			c.quit = true
		default:
			_, cmd := c.m.Update(msg)
			c.frames++
			c.run(cmd)
		}
	}
}

func (c *console) send(msg tea.Msg) {
	c.msgs <- msg
	c.settle()
}

func (c *console) resize(width, height int) { c.send(tea.WindowSizeMsg{Width: width, Height: height}) }

func (c *console) update(u api.Update) {
	c.updates <- wire(u)
	c.settle()
}

func (c *console) change(tasks ...task.Task) { c.update(api.Update{Tasks: tasks}) }

func (c *console) wait(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); c.settle() {
		time.Sleep(min(time.Until(end), max(10*time.Millisecond, d/200)))
	}
}

// tap presses keys with no time between them.
func (c *console) tap(keys ...string) {
	named := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace, "pgdown": tea.KeyPgDown}
	for _, key := range keys {
		if code, ok := named[key]; ok {
			c.send(tea.KeyPressMsg{Code: code})
		} else {
			c.send(tea.KeyPressMsg{Code: []rune(key)[0], Text: key})
		}
	}
}

// press presses each key after a second's thought.
func (c *console) press(keys ...string) {
	for _, key := range keys {
		c.wait(time.Second)
		c.tap(key)
	}
}

func (c *console) write(text string) { c.tap(strings.Split(text, "")...) }

func (c *console) screen() string { return ansi.Strip(c.m.View().Content) }

func (c *console) sees(texts ...string) {
	c.Helper()
	for _, text := range texts {
		if !strings.Contains(c.screen(), text) {
			c.Fatalf("the screen lacks %q:\n%s", text, c.screen())
		}
	}
}

func (c *console) lacks(text string) {
	c.Helper()
	if strings.Contains(c.screen(), text) {
		c.Fatalf("the screen shows %q:\n%s", text, c.screen())
	}
}

// sent checks the commands since it was last called.
func (c *console) sent(want ...api.Command) {
	c.Helper()
	got, _ := json.Marshal(c.commands)
	if wanted, _ := json.Marshal(want); string(got) != string(wanted) {
		c.Fatalf("sent %s, want %s\n%s", got, wanted, c.screen())
	}
	c.commands = nil
}

func (c *console) isOn(id int64) {
	c.Helper()
	if t := c.m.selected(); t == nil || t.ID != id {
		c.Fatalf("task %d is not selected:\n%s", id, c.screen())
	}
}
