// Package outline finds the functions, methods and components of a JavaScript or
// TypeScript file. Tokens give the candidates and esbuild confirms them, because
// esbuild has no tree to show, and the parsers that have one need cgo.
package outline

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/text/diff"
)

// Form is how a function is written.
type Form string

const (
	Declaration Form = "declaration" // function f() {}
	Expression  Form = "expression"  // an arrow or a function as a value
	Method      Form = "method"      // of a class, or the value of one of its fields
	Member      Form = "member"      // a method of an object literal
)

// Span is a range of bytes.
type Span struct{ Start, End int }

// In returns the span's text.
func (s Span) In(src []byte) string { return string(src[s.Start:s.End]) }

// Function is one function with a body.
type Function struct {
	// Name is unique in its file: "total", "Cart.add", "load.onError", "app.get(/items)".
	Name string
	// Key is the last part of the name, as code would call it.
	Key  string
	Form Form
	Span
	Line, LastLine int  // counted from 1
	Parameters     Span // without the brackets
	Depth          int  // how many functions it is inside
	// Holder is the class body or object literal of a Method or Member, with its braces.
	Holder    Span
	Static    bool
	Accessor  string // "get", "set" or ""
	Component bool   // it has a capital name and holds JSX
}

// Dialect says how to split a file, and whether it is one that has an outline.
func Dialect(name string) (lex.Dialect, bool) {
	l := lang.Of(name)
	return l.Dialect, l.IsScript()
}

// Of lists a file's functions in the order they start. The error says why it does not parse.
func Of(name string, src []byte) ([]Function, error) {
	d, ok := Dialect(name)
	if !ok {
		return nil, fmt.Errorf("%s is not JavaScript or TypeScript", name)
	}
	p, noVerdict := syntax.Verdict(context.Background(), name, src)
	if noVerdict != nil { // It is Flow or a template, say, and may parse even so.
		p = syntax.Strict(name, src)
	}
	if p != nil {
		return nil, fmt.Errorf("%s:%s", name, p)
	}
	t := Split(src, d)
	found, err := t.candidates()
	if err == nil {
		found, err = confirm(name, src, found)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return a.Start - b.Start })
	return t.describe(found), nil
}

// Insertion is text to put before a byte.
type Insertion struct {
	At   int
	Text string
}

// Insert returns src with the insertions made. Those at one place keep their order.
func Insert(src []byte, insertions []Insertion) string {
	edits := make([]diff.Edit, len(insertions))
	for i, in := range insertions {
		edits[i] = diff.Edit{Start: in.At, End: in.At, Text: in.Text}
	}
	out, _ := diff.Apply(src, edits) // insertions cannot overlap
	return string(out)
}

// describe fills in each function's depth, lines and unique name.
func (t *Tokens) describe(found []candidate) []Function {
	var all, open []Function
	uses := map[string]int{}
	line, counted := 1, 0
	for _, c := range found {
		f := c.Function
		for len(open) > 0 && open[len(open)-1].End <= f.Start {
			open = open[:len(open)-1]
		}
		if f.Depth = len(open); f.Depth > 0 {
			f.Name = open[f.Depth-1].Name + "." + f.Name
		}
		uses[f.Name]++
		if uses[f.Name] > 1 {
			f.Name += " #" + strconv.Itoa(uses[f.Name])
		}
		line, counted = line+bytes.Count(t.Src[counted:f.Start], []byte("\n")), f.Start
		f.Line, f.LastLine = line, line+bytes.Count(t.Src[f.Start:f.End], []byte("\n"))
		capital := f.Key == "default" || f.Key != "" && 'A' <= f.Key[0] && f.Key[0] <= 'Z'
		f.Component = capital && slices.ContainsFunc(t.List[t.Index(f.Start):t.Index(f.End)], func(token lex.Token) bool { return token.Kind == lex.Tag })
		all, open = append(all, f), append(open, f)
	}
	return all
}
