package loose

import (
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
)

func (a atom) is(words ...string) bool { return slices.Contains(words, a.text) }

// statements splits atoms into statements, and gathers those under a case.
func (p *parser) statements(atoms []atom) *Node {
	var items []*Node
	for len(atoms) > 0 {
		var item *Node
		n := p.statementLength(atoms)
		if colon := slices.IndexFunc(atoms[:n], func(a atom) bool { return a.is(":") }); colon > 0 && p.opensCase(atoms) {
			for n = colon + 1; n < len(atoms) && !p.opensCase(atoms[n:]); n += p.statementLength(atoms[n:]) {
			}
			item = join(Sequence, p.split(atoms[:colon], inStatement), atoms[colon].Node, p.statements(atoms[colon+1:n]))
		} else {
			item = p.statement(atoms[:n])
		}
		if item != nil {
			items = append(items, item)
		}
		atoms = atoms[n:]
	}
	return join(Statements, items...)
}

func (p *parser) opensCase(atoms []atom) bool {
	if p.byIndent() || len(atoms) < 2 {
		return false
	}
	// "default" may also be an object's key, and then no semicolon or keyword follows it.
	return atoms[0].is("case") && !atoms[1].is(":") ||
		atoms[0].is("default") && atoms[1].is(":") && (len(atoms) < 4 || atoms[2].first || atoms[2].is("return", "throw", "break"))
}

func (p *parser) byIndent() bool { return p.dialect == lex.Python || p.dialect == lex.Plain }

func (p *parser) indent(a atom) int { return a.Start - LineStart(p.src, a.Start) }

func (p *parser) statementLength(atoms []atom) int {
	line := atoms[0] // what the latest line that is not nested starts with
	inHeader := p.dialect == lex.Go && line.is("if", "for", "switch")
	for n := 1; n < len(atoms); n++ {
		last, next := atoms[n-1], atoms[n]
		switch {
		case p.byIndent() && (!next.first || p.indent(next) > p.indent(atoms[0])):
		case p.byIndent():
			if !last.is(",", "\\") && !next.is("elif", "else", "except", "finally") && !line.is("@") && !p.closesTag(next) {
				return n
			}
			line = next
		case next.is("else", "catch", "finally"):
		case last.is(";") && !inHeader, next.first && !p.continues(atoms[:n], next):
			return n
		}
	}
	return len(atoms)
}

func (p *parser) closesTag(a atom) bool {
	return a.is("<") && a.End < len(p.src) && p.src[a.End] == '/'
}

// continues reports whether a statement goes on with an atom that starts a line.
func (p *parser) continues(sofar []atom, next atom) bool {
	last := sofar[len(sofar)-1]
	switch {
	case last.Token == lex.Punct:
		return !last.is("++", "--", ">", "!")
	case p.dialect == lex.Go:
		return false
	case last.is("else", "do"), last.is("(") && (next.is("{") || len(sofar) > 1 && sofar[len(sofar)-2].is("if", "for", "while")):
		return true
	}
	return next.Token == lex.Punct && !next.is("++", "--", "!", "@", "#", "*")
}

// statement finds the branches of an if.
func (p *parser) statement(atoms []atom) *Node {
	if !atoms[0].is("if") || p.dialect == lex.Plain {
		return p.clause(atoms)
	}
	var branches []*Node
	from, end := 1, len(atoms)
	for i := 2; i < end; i++ {
		switch a := atoms[i]; {
		case !a.is("else", "elif") || p.byIndent() && (!a.first || p.indent(a) > p.indent(atoms[0])):
		case a.is("elif"):
			branches, from = append(branches, p.clause(atoms[from:i])), i+1
		case i+1 < end && atoms[i+1].is("if"):
			branches, from = append(branches, p.clause(atoms[from:i])), i+2
			i++
		default:
			end = i
		}
	}
	branches = append(branches, p.clause(atoms[from:end]))
	return join(Sequence, atoms[0].Node, join(Branches, branches...), p.clause(atoms[end:]))
}

// clause is a simple statement, or a heading and the lines that are indented under it.
func (p *parser) clause(atoms []atom) *Node {
	for i := 1; i < len(atoms) && p.byIndent() && p.depth < deepest; i++ {
		if a := atoms[i]; a.first && !atoms[i-1].is(",", "\\") && p.indent(a) > len(Indent(p.src, atoms[0].Start)) {
			end := i + 1
			for end < len(atoms) && (!atoms[end].first || p.indent(atoms[end]) >= p.indent(a)) {
				end++
			}
			p.depth++
			defer func() { p.depth-- }()
			return join(Sequence, p.split(atoms[:i], inStatement), p.statements(atoms[i:end]), p.clause(atoms[end:]))
		}
	}
	return p.split(atoms, inStatement)
}

// level is one step of precedence: the words at which a run of atoms is parted.
type level struct {
	kind  Kind
	words []string
	in    []lex.Dialect // nil for all
}

const inStatement, inBrackets = 0, 2

// levels go from the loosest to the tightest. The first two apply only to a whole statement.
var levels = []level{
	{Sequence, strings.Fields("= :="), []lex.Dialect{lex.Go, lex.Python}},
	{Sequence, strings.Fields(": ."), []lex.Dialect{lex.Plain}},
	{Sequence, strings.Fields(") select from set where values returning by into limit"), []lex.Dialect{lex.Plain}},
	{Sequence, strings.Fields("; return var let const case import del"), []lex.Dialect{lex.JSX, lex.TS, lex.Go, lex.Python}},
	{Commas, []string{","}, nil},
	{Sequence, strings.Fields("= : ? => += if else"), nil},
	{Operands, []string{"||", "or"}, nil},
	{Operands, []string{"&&", "and"}, nil},
	{Operands, []string{"|"}, nil},
	{Operands, []string{"+"}, nil},
}

// split makes a node of atoms, by the levels from one on.
func (p *parser) split(atoms []atom, from int) *Node {
	if len(atoms) < 2 || from == len(levels) {
		nodes := make([]*Node, len(atoms))
		for i, a := range atoms {
			nodes[i] = a.Node
		}
		return join(Sequence, nodes...)
	}
	l := levels[from]
	if l.in != nil && !slices.Contains(l.in, p.dialect) {
		return p.split(atoms, from+1)
	}
	var parts []*Node
	start := 0
	for i := range atoms {
		if p.parts(l, atoms, i) {
			parts = append(parts, p.split(atoms[start:i], from+1))
			if l.kind == Sequence {
				parts = append(parts, atoms[i].Node)
			}
			start = i + 1
		}
	}
	last := p.split(atoms[start:], from+1)
	if start == 0 {
		return last
	}
	return join(l.kind, append(parts, last)...)
}

func (p *parser) parts(l level, atoms []atom, i int) bool {
	a := atoms[i]
	if p.dialect != lex.Plain {
		return slices.Contains(l.words, a.text) && (i == 0 || !atoms[i-1].is("."))
	}
	// SQL has any case, and only a mark with space after it ends a phrase.
	glued := a.is(":", ".") && i+1 < len(atoms) && atoms[i+1].Start == a.End
	return !glued && slices.Contains(l.words, strings.ToLower(a.text))
}
