package loose

import (
	"bytes"

	"mechanic/internal/lang/lex"
)

// deepest bounds the nesting that is followed, and so the stack. Brackets past it are plain marks.
const deepest = 200

// parser folds tokens into atoms: words, strings, and whole pairs of brackets or tags.
type parser struct {
	src     []byte
	dialect lex.Dialect
	tokens  []lex.Token
	next    int
	depth   int
}

// atom is a node that is not yet part of an item.
type atom struct {
	*Node
	text  string // of a word or a mark, or a pair's opening bracket
	first bool   // on its line
}

func (p *parser) all() *Node {
	var atoms []atom
	for p.next < len(p.tokens) {
		atoms = append(atoms, p.atom())
	}
	return p.statements(atoms)
}

// at reports whether the next token is of a kind and, if any are given, one of the texts.
func (p *parser) at(kind lex.Kind, texts ...string) bool {
	if p.next == len(p.tokens) || p.tokens[p.next].Kind != kind {
		return false
	}
	for _, text := range texts {
		if p.tokens[p.next].Is(p.src, text) {
			return true
		}
	}
	return len(texts) == 0
}

func (p *parser) take() atom {
	t := p.tokens[p.next]
	p.next++
	return atom{&Node{Start: t.Start, End: t.End, Token: t.Kind}, t.In(p.src), t.First}
}

func (p *parser) end() int { return p.tokens[p.next-1].End }

func (p *parser) atom() atom {
	a := p.take()
	p.depth++
	if p.depth < deepest {
		switch {
		case a.Token == lex.Open:
			p.brackets(a)
		case a.Token == lex.Tag && a.text == "<":
			p.element(a.Node)
			a.text = ""
		case a.Token == lex.Text && a.text[0] == '`':
			for p.at(lex.Open, "${") {
				p.atom()
				if p.at(lex.Text) {
					p.next++
				}
			}
			a.Node, a.text = p.quoted(a.Start, p.end(), lex.String), ""
		case a.Token == lex.String || a.Token == lex.Regexp:
			a.Node, a.text = p.quoted(a.Start, a.End, a.Token), ""
		}
	}
	p.depth--
	return a
}

func (p *parser) brackets(open atom) {
	var atoms []atom
	for p.next < len(p.tokens) && !p.at(lex.Close) {
		atoms = append(atoms, p.atom())
	}
	if p.at(lex.Close) {
		p.next++
	}
	open.Kind, open.End = Brackets, p.end()
	if p.dialect == lex.Go || open.text == "{" && p.dialect != lex.Python && p.dialect != lex.JSON {
		inside := p.statements(atoms)
		if inside != nil && len(inside.Children) == 1 && inside.Children[0].Kind == Commas { // an object, and no block
			inside = inside.Children[0]
		}
		open.adopt(inside)
	} else {
		open.adopt(p.split(atoms, inBrackets))
	}
}

func (p *parser) element(n *Node) {
	var attributes, children []*Node
	for p.at(lex.Word) && p.tokens[p.next].Start == p.end() || p.at(lex.Punct, ".") {
		n.adopt(p.take().Node)
	}
	for p.next < len(p.tokens) && !p.at(lex.Tag) {
		attribute := p.atom().Node
		if p.at(lex.Punct, "=") && p.next+1 < len(p.tokens) {
			attribute = join(Sequence, attribute, p.take().Node, p.atom().Node)
		}
		attributes = append(attributes, attribute)
	}
	if p.at(lex.Tag) && p.take().text == ">" {
		for p.next < len(p.tokens) && !p.at(lex.Tag, "</") {
			if p.at(lex.Text) {
				children = append(children, p.take().Node)
			} else {
				children = append(children, p.atom().Node)
			}
		}
		for p.next < len(p.tokens) && p.take().text != ">" {
		}
	}
	n.Kind, n.End = Brackets, p.end()
	n.adopt(join(Markup, attributes...), join(Markup, children...))
}

// quoted reads the text of a string, a pattern or a comment, if it could hold a list.
func (p *parser) quoted(start, end int, kind lex.Kind) *Node {
	n := &Node{Kind: Quoted, Start: start, End: end, Token: kind}
	text := p.src[start:end]
	if !bytes.ContainsAny(text, ",|\n=") {
		return n
	}
	marks := string(text[:1]) + map[lex.Kind]string{lex.Comment: "*"}[kind]
	start = end - len(bytes.TrimLeft(text, marks))
	inner := parser{src: p.src, dialect: lex.Plain, depth: p.depth}
	for t := range lex.All(bytes.TrimRight(p.src[start:end], marks), lex.Plain) {
		t.Start, t.End = t.Start+start, t.End+start
		inner.tokens = append(inner.tokens, t)
	}
	return n.adopt(inner.all())
}
