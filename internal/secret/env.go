package secret

import (
	"bytes"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/joho/godotenv"
)

// shortest is the length below which a value is too common to hide.
const shortest = 6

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

// Refresh reads the .env files of the project and its workspaces again.
func (m *Masker) Refresh() { m.learnFolder(m.root, 2) }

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
			for name, value := range ReadEnvFile(filepath.Join(dir, name)) {
				m.LearnVariable(name, value)
				// What looks random in a .env file is a key, whatever it is called.
				if opaque().MatchString(value) && looksRandom(value) {
					m.Learn(value)
				}
			}
		}
	}
}

func isTemplate(name string) bool {
	ext := filepath.Ext(name)
	return ext == ".example" || ext == ".sample" || ext == ".template"
}

// ReadEnvFile returns the variables of a .env file. The file is the application's,
// so a missing one, or a line in some other dialect, is no error and hides no other line.
func ReadEnvFile(path string) map[string]string {
	// Some password managers serve .env through a named pipe, which would block.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := os.ReadFile(path)
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	if variables, err := godotenv.UnmarshalBytes(content); err == nil {
		return variables
	}
	variables := map[string]string{}
	for line := range bytes.Lines(content) {
		one, _ := godotenv.UnmarshalBytes(line)
		for name, value := range one {
			variables[name] = value
		}
	}
	return variables
}
