package edit

import (
	"bytes"
	"slices"

	"mechanic/internal/lang"
	"mechanic/internal/lang/outline"
	"mechanic/internal/text/diff"
)

// Merge makes a change in a file that now holds other content. It is diff.Merge, but for a script's imports,
// which are merged name by name. It reports false for a conflict, such as two new helpers of one name, or a new use of one that has gone.
func Merge(f diff.File, now []byte) ([]byte, bool) {
	if !lang.Of(f.Path).IsScript() || f.Before == nil || f.After == nil || now == nil || diff.Same(now, f.Before) || diff.Same(now, f.After) {
		return diff.Merge(f.Before, now, f.After)
	}
	base, ours, theirs := partsOf(f.Path, f.Before), partsOf(f.Path, now), partsOf(f.Path, f.After)
	for name, origin := range theirs.names {
		if own := ours.names[name]; own != "" && base.names[name] == "" && (own != origin || own == declared) {
			return nil, false
		}
	}
	body, ok := diff.Merge(base.body, ours.body, theirs.body)
	if !ok {
		return nil, false
	}
	used := &source{Tokens: split(f.Path, body)}
	if ours.strands(base, used) || theirs.strands(base, used) {
		return nil, false
	}
	isUsed := func(b binding) bool { return used.uses(used.whole(), b.local) }
	newline := "\n"
	if bytes.Contains(now, []byte("\r\n")) {
		newline = "\r\n"
	}
	imports := ours.withImports(mergeImports(base, ours, theirs, isUsed), newline)
	at := ours.placeIn(body)
	if len(ours.imports) == 0 {
		at = theirs.placeIn(body)
	}
	return slices.Concat(body[:at], imports, body[at:]), true
}

// parts is a script split into its first run of imports, and the rest.
type parts struct {
	src, body []byte
	code      *source
	imports   []statement
	run       outline.Span
	names     map[string]string
}

func partsOf(path string, src []byte) parts {
	t := split(path, src)
	p := parts{src: src, body: src, code: &source{Tokens: t}, names: namesIn(t)}
	for i, s := range importsIn(t) {
		if i > 0 && t.Index(s.Start) != t.Index(p.imports[i-1].End) {
			break
		}
		p.imports = append(p.imports, s)
		p.run = outline.Span{Start: p.imports[0].Start, End: afterLine(t, s.End)}
	}
	p.body = slices.Concat(src[:p.run.Start], src[p.run.End:])
	return p
}

// strands reports whether this version has removed a declaration, and all its uses, that the merged code still needs.
func (p parts) strands(base parts, merged *source) bool {
	for name, origin := range base.names {
		if origin == declared && p.names[name] == "" && merged.uses(merged.whole(), name) && !p.code.uses(p.code.whole(), name) {
			return true
		}
	}
	return false
}

// afterLine returns the start of the next line, unless code follows on this one.
func afterLine(t *outline.Tokens, offset int) int {
	next, newline := t.Index(offset), bytes.IndexByte(t.Src[offset:], '\n')
	if newline < 0 || next < t.Len() && !t.At(next).First {
		return offset
	}
	return offset + newline + 1
}

// placeIn returns where the imports go in a later version of the body.
func (p parts) placeIn(body []byte) (offset int) {
	above := bytes.Count(p.body[:p.run.Start], []byte("\n"))
	if above == 0 {
		return min(p.run.Start, len(body))
	}
	above = diff.File{Before: p.body, After: body}.Moved(above-1) + 1
	for line := range bytes.Lines(body) {
		if above--; above >= 0 {
			offset += len(line)
		}
	}
	return offset
}

// mergeImports returns our statements with their changes, and then any that are new. A name that is still used is never dropped.
func mergeImports(base, ours, theirs parts, isUsed func(binding) bool) []statement {
	merged := slices.Clone(ours.imports)
	moved := func(b binding) bool { return base.names[b.local] != "" && base.names[b.local] != theirs.names[b.local] }
	for i, s := range merged {
		merged[i].bindings = slices.DeleteFunc(slices.Clone(s.bindings), func(b binding) bool { return moved(b) && (theirs.names[b.local] != "" || !isUsed(b)) })
	}
	for _, s := range theirs.imports {
		alike := func(other statement) bool { return other.module == s.module && len(other.bindings) == 0 }
		if len(s.bindings) == 0 && !slices.ContainsFunc(slices.Concat(base.imports, ours.imports), alike) {
			merged = append(merged, statement{prefix: s.In(theirs.src), bindings: []binding{{}}})
		}
		for _, b := range s.bindings {
			lacking := ours.names[b.local] == "" && (base.names[b.local] == "" || isUsed(b))
			if !lacking && (!moved(b) || ours.names[b.local] == declared && base.names[b.local] != declared) {
				continue
			}
			if i := slices.IndexFunc(merged, func(own statement) bool { return own.takes(b, s) }); i >= 0 {
				merged[i].add(b)
			} else {
				merged = append(merged, statement{module: s.module, prefix: s.prefix, suffix: s.suffix, padding: s.padding, bindings: []binding{b}})
			}
		}
	}
	return merged
}

// withImports writes the run of imports again. What lies between them, and each that is the same, keeps its bytes.
func (p parts) withImports(statements []statement, newline string) (out []byte) {
	done := p.run.Start
	for i, was := range p.imports {
		if slices.Equal(was.bindings, statements[i].bindings) {
			continue
		}
		text := statements[i].String()
		out, done = append(append(out, p.src[done:was.Start]...), text...), was.End
		if text == "" && bytes.HasPrefix(p.src[done:p.run.End], []byte(newline)) {
			done += len(newline)
		}
	}
	out = append(out, p.src[done:p.run.End]...)
	for _, s := range statements[len(p.imports):] {
		out = append(out, s.String()+newline...)
	}
	return out
}
