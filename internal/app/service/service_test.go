package service

import (
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/dev/testenv"
)

// account gives the test an awkward home of its own, and a stand-in for the system's manager.
func account(t *testing.T, goos, script string) (home string, calls func() [][]string) {
	home = filepath.Join(t.TempDir(), `R&D "100%" $HOME é`)
	testenv.Write(t, home, map[string]string{"app/.keep": ""})
	t.Chdir(filepath.Join(home, "app"))
	t.Setenv("HOME", home)
	for _, name := range pathVariables {
		t.Setenv(name, "")
	}
	t.Setenv("MECHANIC_STATE_DIR", "../state")
	t.Setenv("GITHUB_TOKEN", "sample-token-1")
	t.Setenv("PATH", home+"/bin:.:/usr/bin")
	return home, testenv.StandIn(t, map[string]string{"darwin": "launchctl", "linux": "systemctl"}[goos], script)
}

func installed(t *testing.T, goos string, args ...string) (Outcome, string) {
	outcome, err := install(t.Context(), goos, args)
	if err != nil {
		t.Fatal(err)
	}
	text := testenv.Read(t, "", outcome.File)
	if strings.Contains(text, "sample-token-1") || !strings.Contains(fmt.Sprint(outcome.Notes), "GITHUB_TOKEN") {
		t.Errorf("the token must be left out, with a note: %q\n%s", outcome.Notes, text)
	}
	return outcome, text
}

func TestLaunchAgent(t *testing.T) {
	home, calls := account(t, "darwin", `[ "$1" != bootout ]`)
	outcome, text := installed(t, "darwin", "-C", home)
	var got struct {
		Strings []string `xml:"dict>string"`
		Argv    []string `xml:"dict>array>string"`
		Env     []string `xml:"dict>dict>string"`
	}
	if err := xml.Unmarshal([]byte(text), &got); err != nil {
		t.Fatal(err)
	}
	binary, _ := os.Executable()
	if !slices.Equal(got.Argv, []string{binary, "serve", "-C", home}) || got.Strings[1] != home+"/app" ||
		!strings.Contains(got.Env[0], ":"+home+"/bin:/usr/bin:") || got.Env[1] != home+"/state" {
		t.Errorf("got %q", got)
	}
	if want := []string{"bootstrap", fmt.Sprint("gui/", os.Getuid()), home + "/Library/LaunchAgents/" + label + ".plist"}; !slices.Equal(calls()[1], want) {
		t.Errorf("got %q", calls())
	}
	if _, err := os.Stat(filepath.Dir(outcome.Logs)); err != nil {
		t.Error(err)
	}
}

func TestSystemdUnit(t *testing.T) {
	home, calls := account(t, "linux", "")
	outcome, text := installed(t, "linux", "-C", home)
	parent := filepath.Dir(home)
	for _, want := range []string{
		`"serve" "-C" "` + parent + `/R&D \"100%%\" $$HOME é"` + "\n",
		`WorkingDirectory=` + parent + `/R&D "100%%" $HOME é/app/` + "\n",
		`Environment="MECHANIC_STATE_DIR=` + parent + `/R&D \"100%%\" $HOME é/state"` + "\n",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in\n%s", want, text)
		}
	}
	if got, want := fmt.Sprint(calls()), "[[--user daemon-reload] [--user enable "+outcome.File+"] [--user restart mechanic.service]]"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestRemove(t *testing.T) {
	for goos, want := range map[string]string{"darwin": "bootout", "linux": "disable"} {
		_, calls := account(t, goos, "")
		installed(t, goos)
		if _, err := remove(t.Context(), goos); err != nil || !slices.Contains(calls()[len(calls())-1], want) {
			t.Errorf("%s: got %v after %q", goos, err, calls())
		}
		if _, err := remove(t.Context(), goos); !errors.Is(err, ErrNotInstalled) {
			t.Errorf("%s: got %v", goos, err)
		}
	}
}

func TestReinstallWaitsForTheOldAgent(t *testing.T) {
	_, calls := account(t, "darwin", `[ "$1" = bootout ] || [ -e gone ] || { : > gone; exit 5; }`)
	installed(t, "darwin")
	if len(calls()) != 3 {
		t.Errorf("got %q", calls())
	}
}

func TestWithNoManagerItSaysWhatToRun(t *testing.T) {
	for goos, want := range map[string]string{"darwin": "run: launchctl bootstrap gui/", "linux": "run: systemctl --user daemon-reload && systemctl --user enable '"} {
		account(t, goos, "echo no session; exit 1")
		outcome, err := install(t.Context(), goos, nil)
		if text := fmt.Sprint(err); !strings.Contains(text, want) || !strings.Contains(text, "no session") || testenv.Read(t, "", outcome.File) == "" {
			t.Errorf("%s: got %v", goos, err)
		}
		if outcome, err := remove(t.Context(), goos); err != nil || len(outcome.Notes) != 1 {
			t.Errorf("%s: got %+v, %v", goos, outcome, err)
		}
	}
}

func TestRefusedArguments(t *testing.T) {
	home, calls := account(t, "linux", "")
	for _, arg := range []string{"--queue=postgres://u:pw@db/jobs", "postgres://db/jobs?password=pw", "sample-token-1", "two\nlines"} {
		if _, err := install(t.Context(), "linux", []string{arg}); err == nil || strings.Contains(err.Error(), "pw@") {
			t.Errorf("%q: got %v", arg, err)
		}
	}
	if _, err := os.Stat(filepath.Join(home, ".config")); err == nil || calls() != nil {
		t.Error("something was installed")
	}
	installed(t, "linux", "--queue", "postgres://user@db:5432/jobs")
}
