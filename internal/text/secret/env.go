package secret

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// shortest is the length below which a value is too common to hide wherever it occurs.
const shortest = 6

var (
	// A variable's name is trusted further than a name in code, where "key" and "token" have other jobs.
	credentialName = pattern(`secret|token|passw|passphrase|credential|webhook|apikey|(^|_)(keys?|pass|pat|auth|dsn|salt|cookie|private)($|_)|_pwd?$`)
	settingSuffix  = pattern(`_(ttl|file|path|dir|sock|type|mode|name|header|provider|enabled|timeout|expiry|tokens)$|^git_config_`)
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
	words := strings.Join(wordsOf(name), "_")
	return name != "PWD" && name != "OLDPWD" && !settingSuffix().MatchString(words) && (credentialName().MatchString(words) || claimOf(name) == firm)
}

// learnSpellings adds a value as JSON and URLs spell it too, since logs hold it so.
func (m *Masker) learnSpellings(value string) {
	quoted, _ := json.Marshal(value)
	m.Learn(value, url.QueryEscape(value), string(quoted[1:len(quoted)-1]))
}

var (
	// An entry as it is written, even in a comment: an old password may still be good.
	rawEntry  = pattern(`(?m)^[ \t#]*(?:(?:export|set|ENV) +|\$env:)?([\w.-]+)[ \t]*[=:][ \t]*(?:"(.*?)"(?:\s|;|$)|'(.*?)'(?:\s|;|$)|\x60(.*)\x60|["']?(.*?)(?:[ \t]+#.*)?$)`)
	randomRun = pattern(`^[\w+=-][\w+/=-]{19,}$`)
)

// learnFile takes every reading of a .env file, since loaders differ over "$", "\" and repeated names.
func (m *Masker) learnFile(path string) {
	content := readEnv(path)
	learn := func(name, value string) {
		if strings.HasPrefix(value, "${") || isTemplate(path) && !possible.admits(value) {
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

// isTemplate reports a file that is meant to hold only examples. A real value slips in at times.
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
