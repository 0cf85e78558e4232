package secret

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mechanic/internal/text/lazy"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// shortest is the length below which a value is too common to hide wherever it occurs.
const shortest = 6

var (
	// This is broader than claimOf, because in code "key" and "token" have other meanings.
	credentialName = lazy.Regexp(`secret|token|passw|passphrase|credential|webhook|apikey|(^|_)(keys?|pass|pat|auth|dsn|salt|cookie|private)($|_)|_pwd?$`)
	settingSuffix  = lazy.Regexp(`_(ttl|file|path|dir|sock|type|mode|name|header|provider|enabled|timeout|expiry|tokens)$|^git_config_`)
)

// LearnVariable adds whatever is secret in an environment variable.
func (m *Masker) LearnVariable(name, value string) {
	if len(value) < shortest {
		return
	}
	if u, err := url.Parse(value); err == nil && u.User != nil {
		password, _ := u.User.Password()
		m.Learn(password, url.QueryEscape(password))
	}
	if isCredential(name) {
		m.learnSpellings(value)
	}
	if strings.ContainsAny(value, "@=") { // a connection string, or a command's options
		for _, s := range findShapes(value) {
			m.learnSpellings(value[s.start:s.end])
		}
	}
}

func isCredential(name string) bool {
	words := snakeCase(name)
	return name != "PWD" && name != "OLDPWD" && !settingSuffix().MatchString(words) && (credentialName().MatchString(words) || claimOf(name) == firm)
}

// learnSpellings adds a value as JSON and URLs spell it too, since logs hold it so.
func (m *Masker) learnSpellings(value string) {
	quoted, _ := json.Marshal(value)
	m.Learn(value, url.QueryEscape(value), string(quoted[1:len(quoted)-1]))
}

var (
	// An entry as it is written, even in a comment: an old password may still be good.
	rawEntry  = lazy.Regexp(`(?m)^[ \t#]*(?:(?:export|set|ENV) +|\$env:)?([\w.-]+)[ \t]*[=:][ \t]*(?:"(.*?)"(?:\s|;|$)|'(.*?)'(?:\s|;|$)|\x60(.*)\x60|["']?(.*?)(?:[ \t]+#.*)?$)`)
	randomRun = lazy.Regexp(`^[\w+=-][\w+/=-]{19,}$`)
)

// learnEnvFile learns each value both parsed and as written, since loaders differ over "$", "\" and repeated names.
func (m *Masker) learnEnvFile(path string) {
	content := readEnv(path)
	// A template is meant to hold only examples, but a real value may slip in.
	isTemplate := slices.Contains([]string{".example", ".sample", ".template"}, filepath.Ext(path))
	learn := func(name, value string) {
		if strings.HasPrefix(value, "${") || isTemplate && !possible.admits(value) {
			return
		}
		m.LearnVariable(name, value)
		// What looks random in a .env file is a key, whatever it is called.
		if randomRun().MatchString(value) && looksRandom(value) {
			m.Learn(value)
		}
	}
	for name, value := range parseEnv(content) {
		learn(name, value)
	}
	for _, entry := range rawEntry().FindAllStringSubmatch(string(content), -1) {
		learn(entry[1], cmp.Or(entry[2:]...))
	}
}

// ReadEnvFile returns the variables of a .env file. The file is the application's,
// so a missing one, or a line in some other dialect, is no error and hides no other line.
func ReadEnvFile(path string) map[string]string { return parseEnv(readEnv(path)) }

func readEnv(path string) []byte {
	// Some password managers serve .env through a named pipe, which would block.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := os.ReadFile(path)
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	// PowerShell's ">>" appends UTF-16 to a file of any encoding, which leaves zeros between the letters.
	return []byte(strings.NewReplacer("\x00", "", "\r\n", "\n", "\r", "\n").Replace(string(content)))
}

func parseEnv(content []byte) map[string]string {
	if variables, err := godotenv.UnmarshalBytes(content); err == nil {
		return variables
	}
	variables := map[string]string{}
	for line := range bytes.Lines(content) {
		one, _ := godotenv.UnmarshalBytes(line)
		maps.Copy(variables, one)
	}
	return variables
}

// A folder remembers its .env files and subfolders, so that the next walk needs only a stat.
type folder struct {
	modified time.Time // zero if so recent that another change could leave it the same
	envFiles []string
	subs     map[string]*folder
}

// Refresh reads every .env file of the project again, however deep, hidden or ignored.
func (m *Masker) Refresh() {
	m.walking.Lock()
	defer m.walking.Unlock()
	for _, entry := range m.env {
		name, value, _ := strings.Cut(entry, "=")
		m.LearnVariable(name, value)
	}
	m.env = nil
	m.walk(&m.tree, m.root)
	m.walked.Store(true)
}

func (m *Masker) walk(f *folder, dir string) {
	info, err := os.Stat(dir)
	if err != nil {
		return // What cannot be read cannot leak through mechanic.
	}
	if !info.ModTime().Equal(f.modified) {
		f.list(dir, info.ModTime())
	}
	for _, name := range f.envFiles {
		m.learnEnvFile(filepath.Join(dir, name))
	}
	for name, sub := range f.subs {
		m.walk(sub, filepath.Join(dir, name))
	}
}

func (f *folder) list(dir string, modified time.Time) {
	const coarsestTick = 2 * time.Second
	settled := time.Since(modified) > coarsestTick
	entries, err := os.ReadDir(dir)
	known := f.subs
	*f = folder{subs: map[string]*folder{}}
	if settled && err == nil {
		f.modified = modified
	}
	isCache := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "CACHEDIR.TAG" })
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !entry.IsDir():
			if isEnvFile(dir, name) {
				f.envFiles = append(f.envFiles, name)
			}
		case isCache, name == ".git", name == "node_modules", name == "site-packages":
		default:
			f.subs[name] = cmp.Or(known[name], &folder{})
		}
	}
}

// isEnvFile also matches Compose's app.env, Wrangler's .dev.vars and Django's .envs/.production/.django.
func isEnvFile(dir, name string) bool {
	return strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env") || strings.HasPrefix(name, ".dev.vars") ||
		name == ".flaskenv" || strings.Contains(dir+"/", "/.envs/")
}
