// Package secret hides credentials from models, history and notifications. Each value has
// its own mask, so the secrets in source code can be put back into a model's reply.
package secret

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"mechanic/internal/text/lazy"
)

// Masker knows one project's secrets. It is safe for concurrent use.
type Masker struct {
	root string
	env  []string
	key  []byte // random, so that a mask cannot be used to confirm a guess

	walking sync.Mutex
	tree    folder
	walked  atomic.Bool

	mu    sync.RWMutex
	known dictionary

	shapes recentShapes
}

// New returns a masker that knows the credentials in env (as NAME=value) and in
// the .env files of the project at root. It reads them when it first has text to mask.
func New(root string, env []string) *Masker {
	return &Masker{root: root, env: env, key: []byte(rand.Text())}
}

// Learn adds values that are known to be secret.
func (m *Masker) Learn(values ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, value := range values {
		// Line by line, so that masking never changes a line number.
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); len(line) >= shortest && !isStock(line) {
				m.known.add(line)
			}
		}
	}
}

// Mask replaces each secret in text. Secrets that overlap get one mask, so that no end of either shows.
func (m *Masker) Mask(text string) string {
	var out strings.Builder
	done := 0
	for _, s := range mergeOverlaps(m.find(text)) {
		out.WriteString(text[done:s.start] + m.maskOf(text[s.start:s.end]))
		done = s.end
	}
	return out.String() + text[done:]
}

// find returns every secret in text, in order of where it starts. The masks that text already has are left as they are.
func (m *Masker) find(text string) []span {
	if text == "" {
		return nil
	}
	if !m.walked.Load() {
		m.Refresh()
	}
	masks := maskPattern().FindAllStringIndex(text, -1)
	found := slices.DeleteFunc(m.shapes.in(text), func(s span) bool {
		return slices.ContainsFunc(masks, func(mask []int) bool { return s.start < mask[1] && mask[0] < s.end })
	})
	var recognised dictionary // What looks like a secret in one place is masked in all.
	for _, s := range found {
		if value := text[s.start:s.end]; isDistinctive(value) {
			recognised.add(value)
		}
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	from := 0
	for _, mask := range append(masks, []int{len(text), len(text)}) {
		found = append(append(found, m.known.find(text[:mask[0]], from)...), recognised.find(text[:mask[0]], from)...)
		from = mask[1]
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	return found
}

var maskPattern = lazy.Regexp(maskPrefix + `[0-9a-f]{8}`)

const maskPrefix = "MASKED_"

// Unmask puts back the secrets that text took from source. A mask from anywhere
// else is an error, or a model could copy a secret out of a log and into the code.
func (m *Masker) Unmask(text, source string) (string, error) {
	if !strings.Contains(text, maskPrefix) {
		return text, nil
	}
	found := m.find(source)
	values := map[string]string{}
	for _, s := range append(mergeOverlaps(found), found...) { // Unmerged too: a secret learned since the masking may overlap another.
		value := source[s.start:s.end]
		mask := m.maskOf(value)
		if other, seen := values[mask]; seen && other != value && strings.Contains(text, mask) {
			return text, fmt.Errorf("%s stands for two secrets in this file, so its line cannot be edited", mask)
		}
		values[mask] = value
	}
	var err error
	restored := maskPattern().ReplaceAllStringFunc(text, func(mask string) string {
		value, ok := values[mask]
		if !ok && !strings.Contains(source, mask) {
			err = fmt.Errorf("%s stands for a secret that is not in this file, and may not be added to it", mask)
		}
		return cmp.Or(value, mask)
	})
	return restored, err
}

func (m *Masker) maskOf(value string) string {
	mac := hmac.New(sha256.New, m.key)
	mac.Write([]byte(value))
	return fmt.Sprintf("%s%x", maskPrefix, mac.Sum(nil)[:4])
}

// dictionary finds all the places where any of its values occur. strings.Replacer
// would not do: it takes one of two values that overlap, and leaves part of the other.
type dictionary struct {
	values  map[string]bool
	lengths map[string][]int // of the values that start with each prefix
	starts  [256]bool
}

// prefixLength is how much of a value is its key in the dictionary. No secret is shorter.
const prefixLength = 3

// span is a range of bytes.
type span struct{ start, end int }

func (d *dictionary) add(value string) {
	if d.values == nil {
		d.values, d.lengths = map[string]bool{}, map[string][]int{}
	}
	d.values[value], d.starts[value[0]] = true, true
	if lengths := d.lengths[value[:prefixLength]]; !slices.Contains(lengths, len(value)) {
		d.lengths[value[:prefixLength]] = append(lengths, len(value))
	}
}

func (d *dictionary) find(text string, from int) (found []span) {
	for i := from; d.values != nil && i+prefixLength <= len(text); i++ {
		if !d.starts[text[i]] {
			continue
		}
		for _, length := range d.lengths[text[i:i+prefixLength]] {
			if end := i + length; end <= len(text) && d.values[text[i:end]] {
				found = append(found, span{i, end})
			}
		}
	}
	return found
}

// mergeOverlaps takes spans that are sorted by their starts.
func mergeOverlaps(spans []span) (merged []span) {
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.start < merged[last].end {
			merged[last].end = max(merged[last].end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// LearnIfSecretIn learns a value, or the start of one, that source holds as a secret. An error's
// message may quote it without the name beside it that shows what it is.
func (m *Masker) LearnIfSecretIn(value, source string) {
	for _, s := range m.find(source) {
		if found := source[s.start:s.end]; strings.HasPrefix(found, value) {
			m.Learn(value)
		} else if strings.Contains(value, found) {
			m.Learn(found)
		}
	}
}
