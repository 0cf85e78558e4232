package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/lang/lex"
)

var kinds = []kind{
	{"boundary", false, swapping("<", "<=", "<=", "<", ">", ">=", ">=", ">")},
	{"operator", false, swapping("+", "-", "-", "+", "*", "/", "/", "*", "===", "!==", "!==", "===", "&&", "||", "||", "&&")},
	{"order of calls", false, swapCalls},
	{"dropped await", false, dropAwait},
	{"swallowed error", false, swallow},
	{"constant changed", false, changeConstant},
	{"statement dropped", false, dropStatement},
	{"arguments exchanged", false, swapArguments},
	{"half a condition dropped", false, dropOperand},

	{"branches exchanged", true, invertIf},
	{"conditional exchanged", true, invertConditional},
	{"variable renamed", true, rename},
	{"result named", true, nameResult},
	{"De Morgan", true, deMorgan},
	{"comparison mirrored", true, mirror},
	{"for to while", true, forToWhile},
}

// spaced tells a binary operator from a sign or a type's bracket.
func (f function) spaced(i int) bool {
	return f.At(i).Kind == lex.Punct && f.Src[f.At(i).Start-1] == ' ' && f.At(i).End < f.At(i+1).Start && !f.Is(i-1, "function")
}

func (f function) holds(first, last int, texts ...string) bool {
	for i := first; i <= last; i++ {
		if f.Is(i, texts...) {
			return true
		}
	}
	return false
}

// statement returns the last token, with its semicolon, of an expression statement that starts at i.
func (f function) statement(i int) (last int, ok bool) {
	last = f.ExpressionEnd(i)
	if f.Is(last+1, ";") {
		last++
	}
	begins := f.At(i).First && (f.Is(i-1, ";", "}") || f.Is(i-1, "{") && f.Is(i-2, ")", "=>", "else", "try") || f.Is(i-1, ")") && !f.Is(f.Previous(i-1), "if", "for", "while"))
	return last, begins && last >= i && last < f.last
}

// call returns the last token of a statement that is one call, perhaps awaited.
func (f function) call(i int) (last int, ok bool) {
	last, ok = f.statement(i)
	open := i
	if f.Is(open, "await") {
		open++
	}
	for f.IsWord(open) && f.Is(open+1, ".") {
		open += 2
	}
	whole := f.Is(open+1, "(") && (f.Partner(open+1) == last || f.Partner(open+1) == last-1)
	return last, ok && whole && f.IsWord(open) && !f.Is(open, "if", "for", "while", "switch", "return", "super")
}

func swapping(pairs ...string) func(function, int) splice {
	return func(f function, i int) splice {
		for pair := range slices.Chunk(pairs, 2) {
			if f.Is(i, pair[0]) && f.spaced(i) {
				return splice{i, i, pair[1]}
			}
		}
		return splice{}
	}
}

func swapCalls(f function, i int) splice {
	middle, one := f.call(i)
	last, two := f.call(middle + 1)
	if !one || !two {
		return splice{}
	}
	return splice{i, last, f.Between(middle+1, last) + "\n" + f.Between(i, middle)}
}

// dropAwait leaves "return await" alone: outside a try, that await changes nothing.
func dropAwait(f function, i int) splice {
	if !f.Is(i, "await") || f.Is(i-1, "return", "=>", "for") {
		return splice{}
	}
	return splice{i, i, " "}
}

// swallow drops a throw, or catches whatever an awaited call fails with.
func swallow(f function, i int) splice {
	if f.Is(i, "throw") {
		return splice{i, f.ExpressionEnd(i + 1), "return"}
	}
	if last, ok := f.call(i); ok && f.Is(i, "await") {
		return splice{i, last, "try { " + f.Between(i, last) + " } catch {}"}
	}
	return splice{}
}

func changeConstant(f function, i int) splice {
	if n, err := strconv.Atoi(f.Text(i)); err == nil {
		return splice{i, i, strconv.Itoa(n + 1)}
	}
	if f.Is(i, "true", "false") {
		return splice{i, i, strconv.FormatBool(f.Is(i, "false"))}
	}
	return splice{}
}

// dropStatement drops a call, or an assignment to a property.
func dropStatement(f function, i int) splice {
	_, isCall := f.call(i)
	target := i
	for f.IsWord(target) && f.Is(target+1, ".") {
		target += 2
	}
	if last, ok := f.statement(i); isCall || ok && target > i && f.Is(target+1, "=", "+=", "-=") {
		return splice{i, last, ";"}
	}
	return splice{}
}

// swapArguments exchanges the first two of a call.
func swapArguments(f function, i int) splice {
	if !f.Is(i, "(") || !f.IsWord(i-1) || f.At(i-1).End < f.At(i).Start || f.At(i).Start < f.Parameters.End || f.Is(f.Next(i), "{", "=>", ":") || f.Is(i-1, "min", "max") {
		return splice{}
	}
	comma := f.ExpressionEnd(i+1) + 1
	last := f.ExpressionEnd(comma + 1)
	if !f.Is(comma, ",") || last <= comma || last >= f.Partner(i) || f.Between(i+1, comma-1) == f.Between(comma+1, last) {
		return splice{}
	}
	return splice{i + 1, last, f.Between(comma+1, last) + ", " + f.Between(i+1, comma-1)}
}

// dropOperand drops the last "&& b" or "|| b" of an if.
func dropOperand(f function, i int) (s splice) {
	if !f.Is(i, "if") || !f.Is(i+1, "(") {
		return s
	}
	for k, closer := i+2, f.Partner(i+1); k < closer; k = f.Next(k) {
		if f.Is(k, "&&", "||") {
			s = splice{k, closer - 1, " "}
		}
	}
	return s
}

func invertIf(f function, i int) splice {
	then := f.Next(i + 1)
	otherwise := f.Next(then) + 1
	if !f.Is(i, "if") || !f.Is(then, "{") || !f.Is(otherwise-1, "else") || !f.Is(otherwise, "{") {
		return splice{}
	}
	last := f.Partner(otherwise)
	return splice{i, last, fmt.Sprintf("if (!%s) %s else %s", f.Between(i+1, then-1), f.Between(otherwise, last), f.Between(then, otherwise-2))}
}

func invertConditional(f function, i int) splice {
	if !f.Is(i-1, "return", "=") {
		return splice{}
	}
	last, question := f.ExpressionEnd(i), i
	for question < last && !f.Is(question, "?", "=", "=>", "<") {
		question = f.Next(question)
	}
	colon := f.ExpressionEnd(question+1) + 1
	if !f.Is(question, "?") || !f.Is(colon, ":") {
		return splice{}
	}
	return splice{i, last, fmt.Sprintf("!(%s) ? (%s) : (%s)", f.Between(i, question-1), f.Between(colon+1, last), f.Between(question+1, colon-1))}
}

func rename(f function, i int) splice {
	if !f.Is(i-1, "const", "let", "var") || !f.IsWord(i) || i <= f.first || f.holds(f.first, i-1, f.Text(i)) {
		return splice{}
	}
	var text strings.Builder
	for k := i; k <= f.last; k++ {
		if k > i {
			text.Write(f.Src[f.At(k-1).End:f.At(k).Start])
		}
		text.WriteString(f.Text(k))
		switch {
		case !f.Is(k, f.Text(i)) || f.Is(k-1, ".", "?."):
		case f.Is(k-1, "{", ",") && f.Is(k+1, "}", ",", ":", "="): // it may be a property's name
			return splice{}
		default:
			text.WriteString("Renamed")
		}
	}
	return splice{i, f.last, text.String()}
}

func nameResult(f function, i int) splice {
	last := f.ExpressionEnd(i + 1)
	if !f.Is(i, "return") || f.At(i+1).First || last <= i+1 || !f.Is(i-1, ";", "{", "}") || f.Is(last+1, ",") {
		return splice{}
	}
	return splice{i, last, "{ const named = " + f.Between(i+1, last) + "; return named }"}
}

func deMorgan(f function, i int) splice {
	if !f.Is(i, "if") || !f.Is(i+1, "(") {
		return splice{}
	}
	closer, operator := f.Partner(i+1), ""
	var parts []string
	for from, k := i+2, i+2; k <= closer; k = f.Next(k) {
		if k < closer && (f.Is(k, "?", "=", ",", "??") || f.Is(k, "&&", "||") && operator != "" && !f.Is(k, operator)) {
			return splice{}
		}
		if k == closer || f.Is(k, "&&", "||") {
			parts, from = append(parts, "!("+f.Between(from, k-1)+")"), k+1
		}
		if f.Is(k, "&&", "||") {
			operator = f.Text(k)
		}
	}
	if operator == "" {
		return splice{}
	}
	return splice{i + 1, closer, "(!(" + strings.Join(parts, map[string]string{"&&": " || ", "||": " && "}[operator]) + "))"}
}

// mirror turns "a < b" round, where both sides are plain names or literals.
func mirror(f function, i int) splice {
	mirrored := map[string]string{"<": ">", ">": "<", "<=": ">=", ">=": "<=", "===": "===", "!==": "!=="}[f.Text(i)]
	plain := func(k int) bool {
		return f.IsWord(k) || f.Is(k, ".") || f.At(k).Kind == lex.Number || f.At(k).Kind == lex.String
	}
	first, last := i, i
	for plain(first-1) && !f.Is(first-1, "return") {
		first--
	}
	for plain(last+1) && !f.At(last+1).First {
		last++
	}
	if mirrored == "" || !f.spaced(i) || first == i || last == i || !f.Is(first-1, "(", "&&", "||", "return") || !f.Is(last+1, ")", "&&", "||", ";", "?") {
		return splice{}
	}
	return splice{first, last, f.Between(i+1, last) + " " + mirrored + " " + f.Between(first, i-1)}
}

func forToWhile(f function, i int) splice {
	if !f.Is(i, "for") || !f.Is(i+1, "(") {
		return splice{}
	}
	body := f.Next(i + 1)
	var semicolons []int
	for k := i + 2; k < body-1; k = f.Next(k) {
		if f.Is(k, ";") {
			semicolons = append(semicolons, k)
		}
	}
	last := f.Partner(body)
	if len(semicolons) != 2 || !f.Is(body, "{") || f.holds(body, last, "continue", "=>", "function") {
		return splice{}
	}
	return splice{i, last, fmt.Sprintf("{ %s; while (%s) { %s %s } }",
		f.Between(i+2, semicolons[0]-1), f.Between(semicolons[0]+1, semicolons[1]-1), f.Between(body, last), f.Between(semicolons[1]+1, body-2))}
}
