package quickfix

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/check/analysis"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/diff"
)

// allowedFixes names the tools' fixes that do more than silence an error, and says whether each keeps the
// code's meaning. Imports and spellings are not here: their rules weigh the tool's word with other evidence.
var allowedFixes = map[string]bool{
	"convertToTypeOnlyImport":     true,
	"convertToTypeOnlyExport":     true,
	"fixOverrideModifier":         true,
	"addMissingAwait":             false,
	"fixAwaitInSyncFunction":      false,
	"addMissingAsync":             false,
	"fixConvertConstToLet":        false,
	"forgottenThisPropertyAccess": false,
	"addMissingNewOperator":       false,
	"fixMissingCallParentheses":   false,
	"invalidImportSyntax":         false,
	"useDefaultImport":            false,

	"constructorForDerivedNeedSuperCall":    false,
	"classSuperMustPrecedeThisAccess":       false,
	"extendsInterfaceBecomesImplements":     false,
	"fixReturnTypeInAsyncFunction":          false,
	"fixImportNonExportedMember":            false,
	"fixNoPropertyAccessFromIndexSignature": true,
}

// toolFixes returns what the tool offers. A tool that fails to offer any can still judge the rules' fixes.
func (r *repair) toolFixes(d diagnostic.Diagnostic) []analysis.Fix {
	if r.project.Fixes == nil || r.err != nil {
		return nil
	}
	fixes, _ := r.project.Fixes(r.ctx, d, nil)
	return fixes
}

// applyToolFixes offers each allowed kind of fix, made for all of the Lead at once.
func (r *repair) applyToolFixes() {
	if len(r.passed) > 0 {
		return
	}
	allowed := func(fix analysis.Fix) bool {
		_, listed := allowedFixes[fix.Name]
		return fix.Safe || listed
	}
	for _, fix := range r.toolFixes(r.problem.Lead[0]) {
		if !allowed(fix) {
			continue
		}
		c := candidate{summary: fix.Title, draft: r.now.with(buffersOf(fix.Files))}
		const most = 50
		for range most {
			faults := r.check(c.draft, nil).faults
			if r.err != nil || len(faults) == 0 || faults[0].Code != r.problem.Lead[0].Code {
				break
			}
			more, _ := r.project.Fixes(r.ctx, faults[0], c.draft.unsaved)
			i := slices.IndexFunc(more, func(next analysis.Fix) bool { return next.Name == fix.Name && next.Safe == fix.Safe })
			if i < 0 {
				break
			}
			c.draft = c.draft.with(buffersOf(more[i].Files))
		}
		if !fix.Safe && !allowedFixes[fix.Name] {
			c.doubt = "it changes what the code does"
		}
		c.doubt = cmp.Or(c.doubt, r.dropsNewCode(c.draft))
		r.offer(c)
	}
}

func buffersOf(files []diff.File) analysis.Buffers {
	buffers := analysis.Buffers{}
	for _, f := range files {
		buffers[f.Path] = f.After
	}
	return buffers
}

// dropsNewCode is the doubt about removing what is unused because the developer has only just written it, or is used from elsewhere.
func (r *repair) dropsNewCode(draft *tree) string {
	if r.lead[0].kind < unusedImport {
		return ""
	}
	for _, file := range slices.Sorted(maps.Keys(draft.unsaved)) {
		for word := range wordsIn(r.now.read(file)) {
			switch {
			case indexWord(draft.read(file), word, 0) >= 0:
			case indexWord(r.history.before(file).Src, word, 0) < 0:
				return "you have just written " + word + ", and may be about to use it"
			case r.mayBeImportedFrom(file, word):
				return "another file may import " + word + " from this one"
			}
		}
	}
	return ""
}

// mayBeImportedFrom reports whether another file mentions both a name and a Python module, which passes on whatever it imports.
func (r *repair) mayBeImportedFrom(file, name string) bool {
	module, isPython := strings.CutSuffix(path.Base(file), ".py")
	return isPython && slices.ContainsFunc(r.now.mentioning(name), func(other string) bool {
		return other != file && regexp.MustCompile(`\b`+regexp.QuoteMeta(module)+`(\.| +import +(\([^)]*|.*)\b)`+regexp.QuoteMeta(name)+`\b`).Match(r.now.read(other))
	})
}
