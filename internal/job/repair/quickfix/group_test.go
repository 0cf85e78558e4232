package quickfix

import (
	"slices"
	"strings"
	"testing"

	"mechanic/internal/lang/diagnostic"
)

func said(lines ...string) (all []diagnostic.Diagnostic) {
	for _, line := range lines {
		file, message, _ := strings.Cut(line, ": ")
		all = append(all, diagnostic.Diagnostic{ID: line, File: file, Message: message})
	}
	return all
}

func TestGroupGivesOneProblemForEachCause(t *testing.T) {
	all := said(
		"a.ts: Parameter 'x' implicitly has an 'any' type.",
		"a.ts: Cannot find module './money' or its corresponding type declarations.",
		"b/b.ts: Cannot find module '../money.js' or its corresponding type declarations.",
		"c.ts: Module '\"./d\"' has no exported member 'total'.",
		"d.ts: Cannot find name 'total'.",
		"e.go: declared and not used: counter",
		"e.go: undefined: countr",
		"f.py: Name `total` used when not defined",
		"g.ts: Type 'number' is not assignable to type 'string'.",
	)
	problems := Group(all)
	var sizes [][2]int
	for _, p := range problems {
		sizes = append(sizes, [2]int{len(p.Lead), len(p.Along)})
	}
	if want := [][2]int{{2, 1}, {2, 0}, {1, 1}, {1, 0}, {1, 0}}; !slices.Equal(sizes, want) {
		t.Fatalf("got %v, want %v", sizes, want)
	}
	if fewer := Group(all[4:5]); fewer[0].Key != problems[1].Key {
		t.Error("the key changed when one of the cause's files was put right")
	}
}

// These are from the tools that the other tests do not run.
func TestUnderstandsEachTool(t *testing.T) {
	for line, want := range map[string]kind{
		"a.py: Could not import `totl` from `lib`":                            unknownMember,
		"a.py: Cannot find module `pkg.totl`":                                 unknownModule,
		"a.py: Could not find name `totl`":                                    unknownName,
		"a.py: No attribute `totl` in module `.lib`":                          unknownMember,
		"a.py: Unexpected keyword argument `totl` in function `lib.total`":    unknownMember,
		`a.py: "totl" is unknown import symbol`:                               unknownMember,
		`a.py: Import "pkg.totl" could not be resolved`:                       unknownModule,
		`a.py: "totl" is not defined`:                                         unknownName,
		`a.py: Cannot access attribute "totl" for class "Cart"`:               unknownMember,
		`a.py: "totl" is not a known attribute of module "..lib"`:             unknownMember,
		"a.js: 'totl' is not defined.":                                        unknownName,
		"a.js: The totl variable is undeclared.":                              unknownName,
		"a.ts: Cannot find name 'totl'. Did you mean the member 'this.totl'?": unknownName,
	} {
		if c := understand(said(line)[0]); c.kind != want || c.name != "totl" || c.hint != "" {
			t.Errorf("%s: got kind %d, name %q, hint %q", line, c.kind, c.name, c.hint)
		}
	}
}
