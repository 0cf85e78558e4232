package secret

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/joho/godotenv"
)

// shortest is the length below which a value is too common to hide.
const shortest = 6

// stock reports a password that everyone's development set-up has. It protects
// nothing, and masking it would mangle every identifier that holds the word.
func stock(value string) bool {
	const words = "password postgres postgresql secret example changeme default development localhost testing minioadmin"
	return slices.Contains(strings.Fields(words), strings.ToLower(value))
}

var (
	credentialName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)SECRET|TOKEN|PASSW|PASSPHRASE|CREDENTIAL|WEBHOOK|APIKEY|(^|_)(KEYS?|PASS|PAT|AUTH|DSN|SALT|COOKIE|PRIVATE)($|_)|_PWD$`)
	})
	// A setting about a credential is not one: TOKEN_TTL, AUTH_PROVIDER, KEY_FILE.
	settingName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)_(TTL|FILE|PATH|DIR|SOCK|TYPE|MODE|NAME|HEADER|PROVIDER|ENABLED|TIMEOUT|EXPIRY|TOKENS)$|^GIT_CONFIG_`)
	})
	opaque = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w+=-][\w+/=-]{19,}$`) })
)

// LearnVariable adds whatever is secret in an environment variable.
func (m *Masker) LearnVariable(name, value string) {
	if u, err := url.Parse(value); err == nil && u.User != nil {
		password, _ := u.User.Password()
		m.Learn(password, url.QueryEscape(password))
	}
	if credentialName().MatchString(name) && !settingName().MatchString(name) {
		// Logs hold values as JSON and URLs spell them, too.
		quoted, _ := json.Marshal(value)
		m.Learn(value, url.QueryEscape(value), string(quoted[1:len(quoted)-1]))
	}
}

// Refresh reads the project's .env files again. Those more than two folders deep,
// which take a walk of the whole tree to find, are read at most twice a minute.
func (m *Masker) Refresh() {
	const deepest, between = 12, 30 * time.Second
	m.walking.Lock()
	defer m.walking.Unlock()
	depth := nearby
	if time.Since(m.walked) > between {
		depth, m.walked = deepest, time.Now()
	}
	m.learnFolder(m.root, depth)
}

// nearby is deep enough for the workspaces of a monorepo.
const nearby = 2

func (m *Masker) learnFolder(dir string, depth int) {
	entries, _ := os.ReadDir(dir) // what cannot be read cannot leak through mechanic
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case entry.IsDir():
			if depth > 0 && name != "node_modules" && name[0] != '.' {
				m.learnFolder(filepath.Join(dir, name), depth-1)
			}
		case strings.HasPrefix(name, ".env") && !isTemplate(name):
			// Some loaders expand a $ in a value and some do not, so both readings are secret.
			content := readEnv(filepath.Join(dir, name))
			m.learnFile(parseEnv(content), "$")
			m.learnFile(parseEnv(bytes.ReplaceAll(content, []byte("$"), []byte("\x00"))), "\x00")
		}
	}
}

func (m *Masker) learnFile(variables map[string]string, dollar string) {
	for name, value := range variables {
		if value = strings.ReplaceAll(value, dollar, "$"); strings.HasPrefix(value, "${") {
			continue
		}
		m.LearnVariable(name, value)
		// What looks random in a .env file is a key, whatever it is called.
		if opaque().MatchString(value) && looksRandom(value) {
			m.Learn(value)
		}
	}
}

func isTemplate(name string) bool {
	ext := filepath.Ext(name)
	return ext == ".example" || ext == ".sample" || ext == ".template"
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
	return bytes.TrimPrefix(content, []byte("\uFEFF"))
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
