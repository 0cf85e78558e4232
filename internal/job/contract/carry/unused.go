package carry

import (
	"cmp"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
)

var unusedMessage = lazy.Regexp(`is declared but (its value is )?never (read|used)|All imports in import declaration are unused|imported( as \w+)? and not used`)

// withoutUnusedImports takes out of an edited file the imports that the compiler has said the edit leaves unused.
func withoutUnusedImports(f diff.File, errors []task.Located) diff.File {
	errors = slices.DeleteFunc(slices.Clone(errors), func(at task.Located) bool {
		return at.File != f.Path || !at.Brought || !unusedMessage().MatchString(at.Message)
	})
	slices.SortFunc(errors, func(a, b task.Located) int { return cmp.Or(b.Line-a.Line, b.Column-a.Column) }) // so that none moves another
	for _, at := range errors {
		s, line := &source{File: loose.Parse(f.Path, f.After), path: f.Path}, f.Moved(at.Line-1)
		if item := s.importAt(s.offsetOf(line+1, max(at.Column, 1))); item != nil {
			f.After = s.replaced(s.cut([]*loose.Node{item}))
		}
	}
	return f
}

// importAt returns the import at an offset: one of several in brackets, or else the statement. It returns nil for other code.
func (s *source) importAt(at int) *loose.Node {
	statement := s.outermost(mention{start: at})
	if statement == s.Root || s.word(s.TokenAt(statement.Start)) != "import" {
		return nil
	}
	item := s.At(at).Item(loose.Commas, loose.Statements)
	if s.Dialect != lex.Go && item != statement && !strings.Contains(s.Text(statement), ",") {
		return statement
	}
	return item
}

// offsetOf returns where a line and column, counted from 1, are in the source.
func (s *source) offsetOf(line, column int) int {
	return max(min(loose.StartOfLine(s.Src, line)+column, len(s.Src))-1, 0)
}
