package issue

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/model/reply"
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
func readAnalysis(text string) (analysis, error) {
	type object struct {
		Kind, Complexity string
		Cause, Files     texts
	}
	firstWord := regexp.MustCompile(`[a-z]+`)
	for said := range reply.Objects[object](text) {
		kind, complexity := firstWord.FindString(strings.ToLower(said.Kind)), firstWord.FindString(strings.ToLower(said.Complexity))
		// A list of the choices is the question, recited.
		if slices.Contains(complexities, complexity) && !strings.Contains(said.Complexity, "|") {
			return analysis{strings.Join(said.Cause, " "), kind, complexity, said.Files}, nil
		}
	}
	return analysis{}, errors.New(`the analysis has no JSON object whose "complexity" is one of ` + strings.Join(complexities, ", "))
}
