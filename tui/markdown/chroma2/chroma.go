// Package chroma forwards Glamour's imports of chroma v2 to v3. As a program starts, v2 parses
// the XML of every lexer and style, which took most of a short command's time; v3 waits until
// one is used. Delete this module, and its replace in go.mod, once Glamour imports v3.
package chroma

import "github.com/alecthomas/chroma/v3"

type StyleEntries = chroma.StyleEntries

var MustNewStyle = chroma.MustNewStyle

const (
	Background          = chroma.Background
	Comment             = chroma.Comment
	CommentPreproc      = chroma.CommentPreproc
	Error               = chroma.Error
	GenericDeleted      = chroma.GenericDeleted
	GenericEmph         = chroma.GenericEmph
	GenericInserted     = chroma.GenericInserted
	GenericStrong       = chroma.GenericStrong
	GenericSubheading   = chroma.GenericSubheading
	Keyword             = chroma.Keyword
	KeywordNamespace    = chroma.KeywordNamespace
	KeywordReserved     = chroma.KeywordReserved
	KeywordType         = chroma.KeywordType
	Literal             = chroma.Literal
	LiteralDate         = chroma.LiteralDate
	LiteralNumber       = chroma.LiteralNumber
	LiteralString       = chroma.LiteralString
	LiteralStringEscape = chroma.LiteralStringEscape
	Name                = chroma.Name
	NameAttribute       = chroma.NameAttribute
	NameBuiltin         = chroma.NameBuiltin
	NameClass           = chroma.NameClass
	NameConstant        = chroma.NameConstant
	NameDecorator       = chroma.NameDecorator
	NameException       = chroma.NameException
	NameFunction        = chroma.NameFunction
	NameOther           = chroma.NameOther
	NameTag             = chroma.NameTag
	Operator            = chroma.Operator
	Punctuation         = chroma.Punctuation
	Text                = chroma.Text
)
