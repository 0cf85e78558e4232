package syntax

// An exemption is a reason for no verdict that follows from a file's name and content
// alone, so the cache can hold it. It is the file's nature, and nothing to put right.
type exemption uint8

const (
	notExempt exemption = iota
	notSource
	noParser
	generated
	template
	flowTypes
	otherDialect
	notText
	storedElsewhere
)

// ErrNotSource is the lack of a verdict on prose or data, which has no syntax to break.
const ErrNotSource = notSource

func (e exemption) Error() string {
	return [...]string{
		notSource:       "not source code that mechanic knows",
		noParser:        "mechanic has no parser for this language",
		generated:       "a generated bundle",
		template:        "a template",
		flowTypes:       "written with Flow or TypeScript types",
		otherDialect:    "written in a dialect that mechanic does not parse",
		notText:         "not UTF-8 text: it holds zero bytes",
		storedElsewhere: "a pointer to content in Git LFS or git-annex",
	}[e]
}
