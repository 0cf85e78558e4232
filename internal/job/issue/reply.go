package issue

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/ops/github"
)

// analysis is the model's reply.
type analysis struct {
	Cause, Kind, Complexity string
	Files                   []string
}

// texts is a string, an object with a path, or a list of those, as models write them all.
type texts []string

func (t *texts) UnmarshalJSON(data []byte) (err error) {
	switch data[0] {
	case '"':
		*t = make(texts, 1)
		err = json.Unmarshal(data, &(*t)[0])
	case '{':
		var object struct{ Path, File, Name string }
		err = json.Unmarshal(data, &object)
		*t = texts{cmp.Or(object.Path, object.File, object.Name)}
	case '[':
		var items []texts
		err = json.Unmarshal(data, &items)
		*t = slices.Concat(items...)
	}
	return err
}

// readAnalysis takes the first JSON object with a complexity, whatever is around it.
func readAnalysis(reply string) (analysis, error) {
	const longest = 16000 // each brace is tried, so the time grows with the square
	stringOrSlip := regexp.MustCompile(`("(?:[^"\\\n]|\\.)*")|//[^\n]*|,(\s*[\]}])`)
	firstWord := regexp.MustCompile(`[a-z]+`)
	reply = github.Clip(reply, longest)
	// The second reading is without comments and trailing commas.
	reply += "\n" + stringOrSlip.ReplaceAllString(stringOrSlip.ReplaceAllString(reply, "$1$2"), "$1$2")
	for at, r := range reply {
		var said struct {
			Kind, Complexity string
			Cause, Files     texts
		}
		if r != '{' || json.NewDecoder(strings.NewReader(reply[at:])).Decode(&said) != nil {
			continue
		}
		kind, complexity := firstWord.FindString(strings.ToLower(said.Kind)), firstWord.FindString(strings.ToLower(said.Complexity))
		// A list of the choices is the question, recited.
		if slices.Contains(complexities, complexity) && !strings.Contains(said.Complexity, "|") {
			return analysis{strings.Join(said.Cause, " "), kind, complexity, said.Files}, nil
		}
	}
	return analysis{}, errors.New(`the analysis has no JSON object whose "complexity" is one of ` + strings.Join(complexities, ", "))
}

// meant finds the file behind a name that is quoted, has a line number, or has too
// few or too many first folders. It guesses only if one file fits.
func meant(name string, tree []string) string {
	if slices.Contains(tree, name) {
		return name
	}
	name = regexp.MustCompile(`(:\d+|#L\d+)[-:L\d]*$`).ReplaceAllString(strings.Trim(name, " \t`*'\""), "")
	if name = path.Clean(strings.TrimLeft(name, "/")); slices.Contains(tree, name) {
		return name
	}
	fits := slices.DeleteFunc(slices.Clone(tree), func(file string) bool {
		return !strings.HasSuffix(file, "/"+name) && (!strings.Contains(file, "/") || !strings.HasSuffix(name, "/"+file))
	})
	if len(fits) == 1 {
		return fits[0]
	}
	return name
}
