// Package secret hides credentials from models, history and notifications. A mask
// stands for one value, so that source code can pass through a model and get its
// secrets back.
package secret

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// Masker knows one project's secrets. It is safe for concurrent use.
type Masker struct {
	root string
	key  []byte // random, so that a mask cannot be used to confirm a guess

	walking sync.Mutex
	walked  time.Time

	mu       sync.RWMutex
	known    map[string]bool
	replacer *strings.Replacer
}

// New returns a masker that knows the credentials in env (as NAME=value) and in
// the .env files of the project at root.
func New(root string, env []string) *Masker {
	m := &Masker{root: root, key: []byte(rand.Text()), known: map[string]bool{}, replacer: strings.NewReplacer()}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		m.LearnVariable(name, value)
	}
	m.learnFolder(root, nearby)
	return m
}

// Learn adds values that are known to be secret.
func (m *Masker) Learn(values ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	before := len(m.known)
	for _, value := range values {
		// Line by line, so that masking never changes a line number.
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); len(line) >= shortest && !stock(line) {
				m.known[line] = true
			}
		}
	}
	if len(m.known) != before {
		m.replacer = m.replacerFor(slices.Collect(maps.Keys(m.known)))
	}
}

// Mask replaces each secret in text. Masking twice is the same as masking once.
func (m *Masker) Mask(text string) string {
	// Shapes go first: a known value inside a longer token would break its shape.
	if found := findShapes(text); len(found) > 0 {
		text = m.replacerFor(found).Replace(text)
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.replacer.Replace(text)
}

var maskPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(maskPrefix + `[0-9a-f]{8}`) })

const maskPrefix = "MASKED_"

// Unmask puts back the secrets that text took from source. A mask from anywhere
// else is an error, or a model could copy a secret out of a log and into the code.
func (m *Masker) Unmask(text, source string) (string, error) {
	if !strings.Contains(text, maskPrefix) {
		return text, nil
	}
	m.mu.RLock()
	candidates := slices.AppendSeq(findShapes(source), maps.Keys(m.known))
	m.mu.RUnlock()
	values := map[string]string{}
	for _, value := range candidates {
		if strings.Contains(source, value) {
			values[m.maskOf(value)] = value
		}
	}
	var err error
	return maskPattern().ReplaceAllStringFunc(text, func(mask string) string {
		value, ok := values[mask]
		if !ok && !strings.Contains(source, mask) {
			err = fmt.Errorf("%s stands for a secret that is not in this file, and may not be added to it", mask)
		}
		return cmp.Or(value, mask)
	}), err
}

func (m *Masker) maskOf(value string) string {
	mac := hmac.New(sha256.New, m.key)
	mac.Write([]byte(value))
	return fmt.Sprintf("%s%x", maskPrefix, mac.Sum(nil)[:4])
}

func (m *Masker) replacerFor(values []string) *strings.Replacer {
	// Longest first, so that a secret which contains another is hidden whole.
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, value := range slices.Compact(values) {
		pairs = append(pairs, value, m.maskOf(value))
	}
	return strings.NewReplacer(pairs...)
}

// Cut shortens text that has yet to be masked. It cuts between words, because half a secret would get past the mask.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:strings.LastIndexAny(text[:limit], " \t\n\"',")+1] + "…"
}
