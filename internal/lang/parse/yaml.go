package parse

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"mechanic/internal/text/lazy"

	"go.yaml.in/yaml/v4"
)

// YAML reads each document into nodes, which expands no alias and accepts any tag.
func YAML(_ context.Context, f File) (*Problem, error) {
	src := f.Src
	if bytes.Contains(src, []byte("%YAML")) { // The library reads 1.2, but refuses to be told so.
		src = versionDirective().ReplaceAll(src, []byte("${1}1"))
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(src)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return nil, nil
		case err == nil && depthOf(&document) > MaxNesting, err != nil && strings.Contains(err.Error(), "exceeded max depth"):
			return nil, &NestingError{}
		case err != nil:
			return yamlProblem(err), nil
		}
	}
}

var versionDirective = lazy.Regexp(`(?m)^(%YAML[ \t]+1\.)\d`)

func depthOf(node *yaml.Node) (depth int) {
	for _, child := range node.Content {
		if child.Kind != yaml.ScalarNode {
			depth = max(depth, depthOf(child)+1)
		}
	}
	return depth
}

func yamlProblem(err error) *Problem {
	e, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &Problem{1, 1, err.Error()}
	}
	at := e.Mark
	// These two are noticed far from their cause, which the context marks.
	if strings.HasSuffix(e.ContextMsg, "quoted scalar") || strings.HasSuffix(e.ContextMsg, "simple key") {
		at = e.ContextMark
	}
	return &Problem{max(at.Line, 1), max(at.Column, 1), strings.TrimSpace(e.Message + " " + e.ContextMsg)}
}

// YAMLHint points out a tab in the indentation of a problem's line.
func YAMLHint(src []byte, p Problem) string {
	if line, _ := LineOf(src, p); bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")) {
		return " (YAML may not be indented with a tab)"
	}
	return ""
}
