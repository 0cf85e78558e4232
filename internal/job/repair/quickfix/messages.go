package quickfix

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/lazy"
)

// kind is what a diagnostic complains of. The earlier a kind, the likelier it is to cause the later.
type kind uint8

const (
	unknownModule kind = iota
	unknownMember      // a field, a method, a keyword argument or a module's export
	unknownName
	unimplemented // a type lacks a member that its interface has
	other
	unusedImport
	unusedName
)

// complaint is a diagnostic, understood.
type complaint struct {
	diagnostic.Diagnostic
	kind kind
	// name is what is missing. For a module it is the last part of its path.
	name string
	// module is a missing module or an unused import, as the tool gives it.
	module string
	// owner is the type that lacks an unimplemented member, and base is the type that has it.
	owner, base string
	// hint is the tool's "did you mean".
	hint string
}

// messages has a pattern for each thing that a tool says. A quote stands for any kind of quote,
// NAME, MODULE, OWNER and BASE for the fields of a complaint. The first match wins.
var messages = []struct {
	kind    kind
	pattern string
}{
	// TypeScript
	{unknownModule, `^Cannot find module (?:or type declarations for side-effect import of )?'MODULE'`},
	{unknownModule, `^Invalid module name in augmentation, module 'MODULE'`},
	{unknownMember, `has no exported member (?:named )?'NAME'`},
	{unknownMember, `^Module .* declares 'NAME' locally, but it is (?:not )?exported`},
	{unknownMember, `(?:Property|known properties, (?:and|but)) '+NAME'+ (?:does|may) not exist`},
	{unknownName, `^(?:Cannot|Could not) find (?:name|namespace) 'NAME'`},
	{unknownName, `^No value exists in scope for the shorthand property 'NAME'`},
	{unknownName, `^'NAME' refers to a UMD global`},
	{unimplemented, `Property 'NAME' is missing in type '(?:OWNER)?.* but required in type 'BASE`},
	{unimplemented, `^Function implementation name must be 'NAME'`},
	{unimplemented, `^Non-abstract class 'OWNER.* does not implement inherited abstract member '?NAME'? from class 'BASE`},
	{unusedName, `is (?:declared|defined|assigned a value) but (?:its value is )?never|implicitly has an? |^All imports in`},

	// go, go vet and gopls
	{unknownModule, `(?:could not import|module provides package|module providing package|cannot find package) '?MODULE`},
	{unknownModule, `^package MODULE is not in std`},
	{unknownMember, `^undefined: \w+\.NAME`},
	{unknownMember, `has no field or method NAME`},
	{unknownMember, `^unknown field NAME in struct literal`},
	{unknownMember, `^name NAME not exported by package`},
	{unknownMember, `\.NAME undefined \(`},
	{unknownName, `^undefined(?::| array length) NAME`},
	{unimplemented, `\bOWNER(?:\[.*\])? does not (?:implement|satisfy) (?:\S+\.)?BASE.*\(missing method NAME\)`},
	{unimplemented, `(?s)^impossible type (?:switch case|assertion).*\bOWNER\b.*\(missing method NAME\)`},
	{unusedImport, `^'MODULE' imported (?:as \w+ )?and not used`},
	{unusedName, `declared and not used`},

	// ty, pyrefly, pyright and mypy
	{unknownModule, `^Cannot (?:resolve imported module|find implementation or library stub for module named) 'MODULE'`},
	{unknownModule, `^Import 'MODULE' could not be resolved`},
	{unknownMember, `has no (?:member|attribute|class attribute) 'NAME'`},
	{unknownMember, `^(?:Could not import|No attribute|Unresolved attribute|Cannot (?:access|assign to) (?:unresolved )?attribute) 'NAME'`},
	{unknownMember, `^'NAME' is (?:unknown import symbol|not a known attribute)`},
	{unknownMember, `^(?:Unexpected keyword argument|No parameter named) 'NAME'`},
	{unknownMember, `^Argument 'NAME' does not match any known parameter`},
	{unknownName, `^Name 'NAME' (?:used when not defined|is not defined|is listed in)`},

	// ESLint, oxlint, Biome and ruff
	{unknownName, `^'NAME' is not defined`},
	{unknownName, `^The NAME variable is undeclared`},
	{unknownName, `^(?:Undefined name|Local variable) 'NAME'(?:$|\.| in | referenced)`},
	{unusedName, `imported but unused|assigned to but never used|is not accessed|is unused`},
}

var hintPattern = lazy.Regexp("(?i)(?:did you mean(?: to write)?|maybe) [`'\"]([\\pL\\pN_$]+)[`'\"]|but (?:does )?have (?:field |method )?([\\pL\\pN_]+)\\)?$")

var patterns = sync.OnceValue(func() (compiled []*regexp.Regexp) {
	expand := strings.NewReplacer(
		"'", "[`'\"]",
		"NAME", `#?(?P<name>[\pL\pN_$]+)`,
		"OWNER", `(?P<owner>[\pL\pN_$]+)`,
		"BASE", `(?P<base>[\pL\pN_$]+)`,
		"MODULE", "(?P<module>[^`'\"\\s;:]+)",
	)
	for _, m := range messages {
		compiled = append(compiled, regexp.MustCompile(expand.Replace(m.pattern)))
	}
	return compiled
})

func understand(d diagnostic.Diagnostic) complaint {
	c := complaint{Diagnostic: d, kind: other}
	for i, pattern := range patterns() {
		match := pattern.FindStringSubmatch(d.Message)
		if match == nil {
			continue
		}
		match[0] = "" // for the groups that this pattern lacks
		group := func(name string) string { return match[max(0, pattern.SubexpIndex(name))] }
		c.kind, c.name, c.module, c.owner, c.base = messages[i].kind, group("name"), group("module"), group("owner"), group("base")
		break
	}
	if c.kind == unknownModule {
		c.name = languageOf(d.File).lastPart(c.module)
	}
	if hint := hintPattern().FindStringSubmatch(d.Message); hint != nil {
		c.hint = hint[1] + hint[2]
	}
	return c
}

func complaints(all []diagnostic.Diagnostic) (understood []complaint) {
	for _, d := range all {
		understood = append(understood, understand(d))
	}
	return understood
}

// isOfName reports whether the complaint points at a word that stands for nothing.
func (c complaint) isOfName() bool { return c.kind == unknownName || c.kind == unknownMember }

// mentions reports whether any of some complaints has a word in its message.
func mentions(all []complaint, word string) bool {
	return slices.ContainsFunc(all, func(c complaint) bool { return indexWord([]byte(c.Message), word, 0) >= 0 })
}

// byName returns the first complaint about each missing name or member.
func byName(all []complaint) (first []complaint) {
	for _, c := range all {
		if (c.isOfName() || c.kind == unimplemented) && !slices.ContainsFunc(first, func(f complaint) bool { return f.name == c.name }) {
			first = append(first, c)
		}
	}
	return first
}
