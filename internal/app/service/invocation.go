package service

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mechanic/internal/config"
	"mechanic/internal/text/pathname"
	"mechanic/internal/text/secret"
)

// invocation is what the service runs.
type invocation struct {
	argv []string
	dir  string
	env  []variable
}

type variable struct{ name, value string }

// pathVariables are the variables that say where things are kept. Without them the
// service and the console would look at different state.
var pathVariables = []string{"MECHANIC_STATE_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "PM2_HOME"}

func newInvocation(args []string) (invocation, error) {
	binary, err := executable()
	if err != nil {
		return invocation{}, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return invocation{}, err
	}
	inv := invocation{argv: append([]string{binary, "serve"}, args...), dir: dir, env: []variable{{"PATH", searchPath()}}}
	words := append([]string{dir, inv.env[0].value}, inv.argv...)
	for _, name := range pathVariables {
		if value := os.Getenv(name); value != "" {
			value = pathname.Abs(dir, value)
			inv.env, words = append(inv.env, variable{name, value}), append(words, value)
		}
	}
	password := regexp.MustCompile(`://[^/@]*:.+@|(?i:password)\s*=`)
	masker := secret.New(dir, os.Environ())
	for i, arg := range args {
		if password.MatchString(arg) || masker.Mask(arg) != arg {
			return invocation{}, fmt.Errorf("argument %d holds a secret, which would be written to the service's file; keep a database's password in ~/.pgpass", i+1)
		}
	}
	for _, word := range words {
		if strings.ContainsFunc(word, unicode.IsControl) || !utf8.ValidString(word) {
			return invocation{}, fmt.Errorf("%q holds a character that a service's file cannot", word)
		}
	}
	return inv, nil
}

// executable prefers the name on PATH, such as Homebrew's link, which outlasts an upgrade.
func executable() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	self, err := os.Stat(binary)
	if onPath, lookErr := exec.LookPath(filepath.Base(binary)); lookErr == nil {
		if other, _ := os.Stat(onPath); os.SameFile(self, other) {
			return filepath.Abs(onPath)
		}
	}
	return binary, err
}

// searchPath is the PATH in force, since a service's own has no Homebrew or nvm, and then the system's.
func searchPath() string {
	var dirs []string
	for _, dir := range append(filepath.SplitList(os.Getenv("PATH")), "/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin") {
		if !filepath.IsAbs(dir) {
			continue
		}
		// fnm gives each shell a link of its own, which is gone after a reboot.
		if real, err := filepath.EvalSymlinks(dir); err == nil && strings.Contains(dir, "fnm_multishells") {
			dir = real
		}
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, string(os.PathListSeparator))
}

func logFile() string { return filepath.Join(config.StateRoot(), "serve.log") }

func notes(goos string) (notes []string) {
	for _, program := range []string{"node", "git", "pm2"} {
		if _, err := exec.LookPath(program); err != nil {
			notes = append(notes, program+" is not on PATH, so the service will not find it; if you add it, install the service again")
		}
	}
	left := slices.DeleteFunc([]string{"LLM_ENDPOINT", "LLM_MODEL", "LLM_API_KEY", "GITHUB_TOKEN", "DATABASE_URL", "SLACK_WEBHOOK", "ANTHROPIC_API_KEY"},
		func(name string) bool { return os.Getenv(name) == "" })
	if len(left) > 0 {
		notes = append(notes, "the service does not get this shell's "+strings.Join(left, ", ")+"; put what it needs in the config or the project's .env, and for GitHub run: gh auth login")
	}
	if goos != "darwin" {
		notes = append(notes, "to keep it running after you log out, run: loginctl enable-linger")
	}
	return notes
}
