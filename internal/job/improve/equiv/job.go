package equiv

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/lang/outline"
)

// job is what the harness is told. harness/job.mjs explains each field.
type job struct {
	Before        version                `json:"before"`
	After         version                `json:"after"`
	Imports       string                 `json:"imports"`
	Name          string                 `json:"name"`
	Invoke        string                 `json:"invoke"`
	Receiver      string                 `json:"receiver"`
	Owner         string                 `json:"owner"`
	React         string                 `json:"react"`
	Parameters    []parameter            `json:"parameters"`
	Fields        map[string]*valueType  `json:"fields"`
	Methods       map[string][]parameter `json:"methods"`
	NewFields     set                    `json:"newFields"`
	Called        set                    `json:"called"`
	Awaited       set                    `json:"awaited"`
	Stores        set                    `json:"stores"`
	Choices       set                    `json:"choices"`
	SpreadKeys    set                    `json:"spreadKeys"`
	Classes       set                    `json:"classes"`
	Variables     set                    `json:"variables"`
	OwnLiterals   set                    `json:"ownLiterals"`
	OtherLiterals set                    `json:"otherLiterals"`
	TestArguments set                    `json:"testArguments"`
	Fixtures      map[string]string      `json:"fixtures"`
	Polymorphic   bool                   `json:"polymorphic"`
	Pass          string                 `json:"pass"`
	Page          *page                  `json:"page"`
	Aliases       map[string]string      `json:"aliases"`
	Extracted     set                    `json:"extracted"`
	Conditions    []string               `json:"conditions"`
	Open          set                    `json:"open"`
	Doubt         string                 `json:"doubt"`
	Seed          int                    `json:"seed"`
	Milliseconds  int64                  `json:"milliseconds"`
	// lacks is why a file for the browser is being tried without one.
	lacks error
}

// set is sent sorted, so that a seed always gives the same inputs.
type set map[string]bool

func (s set) MarshalJSON() ([]byte, error) { return json.Marshal(s.sorted()) }

func (s set) sorted() []string { return append([]string{}, slices.Sorted(maps.Keys(s))...) }

// add keeps a set to a size that a search can get through.
func (s set) add(text string) {
	if len(s) < 500 && len(text) < 4000 {
		s[text] = true
	}
}

func newJob(c Case) (*job, error) {
	before, err := newSubject(c, c.Before)
	if err != nil {
		return nil, err
	}
	after, err := newSubject(c, c.After)
	if err != nil {
		return nil, fmt.Errorf("after the change, %w", err)
	}
	j := &job{
		Name: c.Function, Parameters: before.parameters(before.Function), Pass: c.Pass, Seed: c.Seed, Milliseconds: c.Limit.Milliseconds(),
		Fields: map[string]*valueType{}, Methods: before.siblings(), Called: set{}, Awaited: set{}, Stores: set{}, Choices: set{}, SpreadKeys: set{}, Classes: set{}, Variables: set{}, OwnLiterals: set{}, OtherLiterals: set{}, TestArguments: set{}, Fixtures: map[string]string{},
		Doubt: doubt(before, after), Extracted: extractedComponents(c, before),
	}
	if extra := after.parameters(after.Function); len(extra) > len(j.Parameters) {
		// New parameters matter too: a caller such as map passes extra arguments.
		j.Parameters = append(j.Parameters, extra[len(j.Parameters):]...)
	}
	j.readFunction(before, true)
	j.readFunction(after, false)
	j.readNewMembers(before, after)
	j.chooseCall(before)
	imports := set{}
	j.readFile(before.compiled, imports)
	j.readFile(after.compiled, imports)
	j.readTests(c.Tests, before.Function)
	if j.Before.Modules, err = j.linkOthers(c, before.compiled, func(f File) []byte { return f.Before }, imports); err != nil {
		return nil, err
	}
	if j.After.Modules, err = j.linkOthers(c, after.compiled, func(f File) []byte { return f.After }, imports); err != nil {
		return nil, err
	}
	plain, err := j.choosePage(c, before, after)
	if j.lacks = err; err != nil && !plain {
		return nil, err
	}
	j.Imports, j.Aliases, err = bundleImports(c.Root, c.Path, imports, j.Page != nil)
	j.Conditions, j.Open = sharedConditions(before.compiled, after.compiled), openConstants(before, after, j.Imports)
	j.Before.instrument(before, after, j)
	j.After.instrument(after, before, j)
	for i, text := range j.Conditions {
		j.Conditions[i] = asWritten(text)
	}
	return j, err
}

// chooseCall says how the function is called, given what its file exposes.
func (j *job) chooseCall(s *subject) {
	member := "[" + strconv.Quote(s.Key) + "]"
	if strings.HasPrefix(s.Key, "#") {
		member = "." + s.Key
	} else if strings.HasPrefix(s.Key, "[") {
		member = s.Key
	}
	call := "self" + member + "(...args)"
	owner, _, onPrototype := strings.Cut(s.Name, ".prototype.")
	switch {
	case s.Form == outline.Method && s.Key == "constructor":
		j.Receiver, call = "none", "construct(exposed, args)"
	case s.Form == outline.Member, s.Static:
		j.Receiver = "exposed"
	case s.Form == outline.Method:
		j.Receiver = "instance"
	case onPrototype:
		j.Receiver, j.Owner, call = "instance", owner[strings.LastIndexByte(owner, '.')+1:], "exposed.apply(self, args)"
	case s.count("this") > 0:
		j.Receiver, call = "object", "exposed.apply(self, args)"
	default:
		j.Receiver, call = "none", "exposed(...args)"
	}
	switch {
	case s.Accessor == "get":
		call = "self" + member
	case s.Accessor == "set":
		call = "void (self" + member + " = args[0])"
	case s.Component:
		j.React = "component"
	case hasWordPrefix(s.Key, "use") && (slices.Contains(requiredBy(s.compiled), "react") || callsHook(s.source, s.Function)):
		j.React = "hook"
	}
	j.Invoke = "(exposed, self, args, construct) => " + call
}
