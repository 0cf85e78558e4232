package secret

import (
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// misses masks each sample of a file, and returns those in which any part of a secret still shows.
func misses(t *testing.T, file string) (missed []string, total int) {
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	m, random := New(t.TempDir(), nil), rand.New(rand.NewPCG(1, 2))
	for sample := range strings.Lines(fillRandom(string(content), random)) {
		if !strings.Contains(sample, "«") || strings.HasPrefix(sample, "# Model-written") {
			continue
		}
		total++
		text, secrets := "", []span{}
		for i, part := range strings.Split(strings.NewReplacer("⏎", "\n", "»", "«").Replace(sample), "«") {
			if text += part; i%2 == 1 {
				secrets = append(secrets, span{len(text) - len(part), len(text)})
			}
		}
		masked := m.Mask(text)
		if back, err := m.Unmask(masked, text); back != text || err != nil || m.Mask(masked) != masked {
			t.Errorf("%q became %q and came back as %q, %v", text, masked, back, err)
		}
		if !covers(mergeOverlaps(m.find(text)), secrets) {
			missed = append(missed, masked)
		}
	}
	return missed, total
}

func covers(masks, secrets []span) bool {
	covered := 0
	for _, secret := range secrets {
		for _, mask := range masks {
			if mask.start <= secret.start && secret.end <= mask.end {
				covered++
			}
		}
	}
	return covered == len(secrets)
}

// fillRandom keeps anything that a scanner would take for a real token out of the repository.
func fillRandom(text string, random *rand.Rand) string {
	return regexp.MustCompile(`\{\d+x?\}`).ReplaceAllStringFunc(text, func(blank string) string {
		alphabet := "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
		if strings.Contains(blank, "x") {
			alphabet = alphabet[:16]
		}
		length, _ := strconv.Atoi(strings.Trim(blank, "{x}"))
		filled := make([]byte, length)
		for i := range filled {
			filled[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(filled)
	})
}

func TestSecretsInCodeAreMasked(t *testing.T) {
	if missed, _ := misses(t, "testdata/tuning.txt"); missed != nil {
		t.Errorf("missed:\n%s", strings.Join(missed, ""))
	}
}

// Run with -v to see the misses that docs/secrets.md counts. A change of the rules may not add one.
func TestMissesDoNotGrow(t *testing.T) {
	const documented = 15
	missed, total := misses(t, "testdata/later.txt")
	if t.Logf("%d of %d missed:\n%s", len(missed), total, strings.Join(missed, "")); len(missed) > documented {
		t.Fail()
	}
}
