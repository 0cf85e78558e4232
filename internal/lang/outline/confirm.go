package outline

import (
	"errors"
	"regexp"
	"strconv"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang"
	"mechanic/internal/lang/parse"
)

const markerPrefix = "mechanic$function"

var markers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(regexp.QuoteMeta(markerPrefix) + `(\d+)`) })

// mostCompiles keeps the time linear in the file. It is enough to single out a dozen bad markers.
const mostCompiles = 200

// confirm puts a marker in each candidate and keeps those whose marker is in the
// compiled code. A function type looks like an arrow, and is erased with its marker.
// If the markers break the file, it tries each half of them.
func confirm(name string, src []byte, candidates []candidate) (kept []candidate, err error) {
	pending := [][]candidate{candidates}
	for tries := 0; len(pending) > 0 && len(candidates) > 0; tries++ {
		if tries == mostCompiles {
			return nil, errors.New("its functions cannot be told from its other code")
		}
		some := pending[0]
		survivors, compiles := compileMarked(name, src, some)
		kept, pending = append(kept, survivors...), pending[1:]
		if half := len(some) / 2; !compiles && half > 0 {
			pending = append(pending, some[:half], some[half:])
		}
	}
	return kept, nil
}

func compileMarked(name string, src []byte, candidates []candidate) (survivors []candidate, compiles bool) {
	var marks []Insertion
	for i, c := range candidates {
		marks = append(marks, c.mark(markerPrefix+strconv.Itoa(i))...)
	}
	result := api.Transform(Insert(src, marks), api.TransformOptions{Loader: lang.Of(name).Loader, JSX: api.JSXPreserve, TsconfigRaw: parse.TSConfig})
	seen := map[int]bool{} // The source may spell a marker too.
	for _, match := range markers().FindAllSubmatch(result.Code, -1) {
		if i, _ := strconv.Atoi(string(match[1])); i < len(candidates) && !seen[i] {
			survivors, seen[i] = append(survivors, candidates[i]), true
		}
	}
	return survivors, len(result.Errors) == 0
}

// mark adds a name in a way that is valid in a function and in a function type alike.
func (c candidate) mark(name string) []Insertion {
	switch {
	case c.block > 0:
		return []Insertion{{c.block, name + "();"}}
	case c.bare:
		return []Insertion{{c.Parameters.Start, "(" + name + ","}, {c.Parameters.End, ")"}}
	}
	return []Insertion{{c.Parameters.Start, name + ","}}
}
