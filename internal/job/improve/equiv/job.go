package equiv

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
	"mechanic/internal/lang/parse"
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

// readFunction notes what the function mentions, and the literals around it.
func (j *job) readFunction(s *subject, old bool) {
	t := s.source
	for i := range t.Len() {
		if t.Is(i, "this") && t.Is(i+1, ".", "?.") && s.sharesThis(t.At(i).Start) {
			j.readField(s, i+2)
		}
		if t.IsWord(i) && t.Is(i+1, "(") && isAwaited(t, i) {
			j.Awaited[t.Text(i)] = true
		}
		switch text := t.Text(i); {
		case t.At(i).Start < s.Start || t.At(i).Start >= s.End:
			if isLiteral(t, i) && !t.Is(i-1, "from", "import") && !t.Is(i-2, "require") {
				j.OtherLiterals.add(text)
			}
		case isLiteral(t, i):
			j.OwnLiterals.add(text)
		case old && t.IsWord(i):
			j.Polymorphic = j.Polymorphic || t.Is(i, "typeof", "instanceof") || isTypeTest(t, i)
		}
	}
}

// readNewMembers keeps inputs from filling in a method, getter or field that the change adds.
// A new field is left out of what is compared, so only a person can say that it stays true.
func (j *job) readNewMembers(before, after *subject) {
	had := before.words()
	for _, f := range after.all {
		if _, was := j.Methods[f.Key]; f.Form == outline.Method && f.Holder == after.Holder && !was && before.count(f.Key) == 0 {
			delete(j.Fields, f.Key)
		}
	}
	j.NewFields = set{}
	for i, t := 0, after.source; i < t.Len(); i++ {
		if name := t.Text(i); t.Are(i-2, "this", ".") && t.Is(i+1, "=", "??=", "||=") && !had[name] {
			delete(j.Fields, name)
			j.NewFields[name], j.Doubt = true, cmp.Or(j.Doubt, "it keeps a value in this."+name+", and what that came from may change")
		}
	}
}

func (j *job) readField(s *subject, i int) {
	prefix := ""
	if s.source.Is(i, "#") {
		prefix, i = "#", i+1
	}
	if _, known := j.Fields[prefix+s.source.Text(i)]; !known && s.source.IsWord(i) {
		j.Fields[prefix+s.source.Text(i)] = s.fieldType(s.source.Text(i), j.Methods["constructor"])
	}
}

// isAwaited reports whether the call of the name at i gives a promise, to judge by what is done with it.
func isAwaited(t *outline.Tokens, i int) bool {
	first, after := t.ChainStart(i), t.Next(i+1)
	return t.Is(first-1, "await") && !t.Is(after, ".") || t.Is(after, ".") && t.Is(after+1, "then", "catch", "finally")
}

// readFile notes what the compiled file mentions, in which every import is a require.
func (j *job) readFile(t *outline.Tokens, imports set) {
	for _, name := range requiredBy(t) {
		imports[name] = true
	}
	for i := range t.Len() {
		if hasWordPrefix(t.Text(i), "use") && t.Are(i+1, ")", "(", "(") && t.Are(i+5, ")", "=>", t.Text(i+4), ".") {
			j.Stores[t.Text(i)] = true // (0, store.useCart)((state) => state.items)
		}
		if isChoice(t, i) {
			j.Choices[t.Text(i)] = true
		}
		if object := t.Around(i); t.Is(i, "...") && t.Is(object, "{") {
			for k := object + 1; k < t.Partner(object); k = t.Next(k) {
				if t.IsWord(k) && t.Is(k-1, "{", ",") && !t.Is(k, "children", "key") {
					j.SpreadKeys.add(t.Text(k))
				}
			}
		}
		switch text := t.Text(i); {
		case !t.IsWord(i) || strings.HasPrefix(text, "__") || strings.HasPrefix(text, "import_"):
		case t.Is(i+1, "(") || t.Is(i+1, "?.") && t.Is(i+2, "("):
			// That console has an error method says nothing of a response's error field.
			if root := t.Text(t.ChainStart(i)); root != "console" && !strings.HasPrefix(root, "import_") {
				j.Called[text] = true
			}
		case t.Is(i-1, "."), t.Is(i-1, "{", ",") && t.Is(i+1, ",", "}", ":", "=") && t.Is(t.Around(i), "{"):
			j.Called["."+text] = true
		case t.Is(i-1, "instanceof") && !t.Is(i+1, "."):
			j.Classes.add(text)
		case t.Is(i-1, "let", "const", "var") && !strings.HasSuffix(text, "_exports"):
			j.Variables[text] = true
		}
	}
	for i := range t.Len() {
		if t.IsWord(i) && t.Is(i+1, ":") && j.Called[t.Text(i+2)] && t.Is(i+3, ",", "}", "=") {
			j.Called[t.Text(i)] = true // { save: save2 }, as esbuild renames a prop that hides an import
		}
	}
}

// isTypeTest reports whether a token is called as isString or Array.isArray is, and not as date.isAfter.
func isTypeTest(t *outline.Tokens, i int) bool {
	free := !t.Is(i-1, ".", "?.") || hasWordPrefix(t.Text(i-2), "") || t.Is(i-2, "_", "util", "utils", "types")
	return free && t.Is(i+1, "(") && hasWordPrefix(strings.TrimPrefix(t.Text(i), "_"), "is")
}

// isChoice reports whether a token ends a name such as Role.ADMIN that is compared with something.
func isChoice(t *outline.Tokens, i int) bool {
	if !t.IsWord(i) || !t.Is(i-1, ".") || !hasWordPrefix(t.Text(i), "") || t.Is(i+1, ".", "?.", "(", "[") {
		return false
	}
	return t.Is(t.ChainStart(i)-1, "===", "!==", "==", "!=", "case") || t.Is(i+1, "===", "!==", "==", "!=")
}

func isLiteral(t *outline.Tokens, i int) bool {
	kind := t.At(i).Kind
	return kind == lex.Number || kind == lex.String || kind == lex.Regexp
}

// hasWordPrefix reports whether a camel-case name starts with a word, as "isArray" does with "is".
func hasWordPrefix(name, word string) bool {
	rest, ok := strings.CutPrefix(name, word)
	return ok && rest != "" && 'A' <= rest[0] && rest[0] <= 'Z'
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

// readTests collects the arguments that tests pass to the function, the constants
// that those name, and the literals around them, which include the rows of a table of cases.
func (j *job) readTests(tests map[string][]byte, f outline.Function) {
	const mostFiles = 20
	read := 0
	for _, path := range slices.Sorted(maps.Keys(tests)) {
		if f.Key == "" || read == mostFiles || !bytes.Contains(tests[path], []byte(f.Key)) {
			continue
		}
		read++
		// An element becomes a call whose second argument is its props.
		code := api.Transform(string(tests[path]), api.TransformOptions{Loader: lang.Of(path).Loader, JSX: api.JSXAutomatic, TsconfigRaw: parse.TSConfig}).Code
		j.readTest(outline.Split(code, lex.TS), f.Key)
	}
}

func (j *job) readTest(t *outline.Tokens, name string) {
	for i := range t.Len() {
		switch {
		case isLiteral(t, i):
			j.OtherLiterals.add(t.Text(i))
		case t.Is(i-1, "const", "let", "var") && t.IsWord(i) && t.Is(i+1, "="):
			j.Fixtures[t.Text(i)] = t.Between(i+2, t.ExpressionEnd(i+2))
		case t.Is(i, name) && t.Is(i+1, "("):
			j.TestArguments.add("[" + t.Between(i+2, t.Partner(i+1)-1) + "]")
		case t.Is(i, name) && t.Is(i-2, "jsx", "jsxs"):
			j.TestArguments.add("[" + t.Between(i+2, t.Partner(i+2)) + "]")
		}
	}
}
