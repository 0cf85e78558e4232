package lang

import (
	"go/format"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang/component"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/liquid"
	"mechanic/internal/lang/module"
	"mechanic/internal/lang/parse"
)

// Table holds every language. The first entry that fits a file is its language. Entries hold only
// constants and functions, so the table costs nothing at start-up. Append to it before anything runs.
var Table = []*Language{
	JavaScript,
	{
		Extensions: []string{".ts", ".mts", ".cts"}, Interpreters: []string{"deno", "tsx", "ts-node*"}, Tags: []string{"typescript"}, Family: JavaScript,
		Dialect: lex.TS, Loader: api.LoaderTS,
		Parse: parse.Script, Signs: parse.TSSigns, Normalize: parse.NormalTS, IsBundle: parse.IsBundle,
		Summarize: module.Script, CanImport: module.NodeHas, Imported: module.NodeImported,
		Tests: "*.{test,spec,test-d}.{ts,cts,mts} test.ts *[-_]test.ts",
	},
	{
		Extensions: []string{".tsx"}, Interpreters: []string{"bun"}, Family: JavaScript,
		Dialect: lex.JSX, Loader: api.LoaderTSX,
		Parse: parse.Script, Signs: parse.TSSigns, Normalize: parse.NormalTS, IsBundle: parse.IsBundle,
		Summarize: module.Script, CanImport: module.NodeHas, Imported: module.NodeImported,
		Tests: "*.{test,spec,test-d}.tsx",
	},
	{
		Kind: Data, Extensions: []string{".json", ".jsonc"}, Dialect: lex.JSON,
		Parse: parse.JSON, Signs: parse.JSONSigns, Hint: parse.JSONHint, Normalize: parse.NormalJSON,
		Summarize: module.Manifest, CanImport: module.NodeHas,
	},
	{
		Kind: Data, Extensions: []string{".yaml", ".yml"},
		Parse: parse.YAML, Signs: parse.YAMLSigns, Hint: parse.YAMLHint,
	},
	{
		Extensions: []string{".go"}, Tags: []string{"golang"}, Dialect: lex.Go, LFOnly: true, PackagePerFolder: true,
		Parse: parse.Go, Normalize: parse.NormalGo, Format: format.Source,
		Summarize: module.Go, CanImport: module.GoHas, Imported: module.GoImported,
		Tests: "*[-_]test.go", TestName: "*_test.go",
	},
	{
		Extensions: []string{".py", ".pyi"}, Interpreters: []string{"python3*", "pypy3*", "uv"}, Tags: []string{"python"}, Dialect: lex.Python,
		Parse: parse.Python, Consults: "python3", Signs: parse.PythonSigns,
		Summarize: module.Python, CanImport: module.PythonHas, Imported: module.PythonImported,
		Tests: "*[-_]test.py test_*.py {test,tests,conftest}.py", TestName: "test_*.py",
	},
	{
		Interpreters: []string{"python"}, Dialect: lex.Python, // It may be Python 2.
		Parse: parse.Python, Consults: "python3", Signs: parse.AnyPythonSigns,
		Summarize: module.Python, CanImport: module.PythonHas,
	},
	{
		Kind: Glue, Extensions: []string{".sh", ".bash"}, Interpreters: []string{"sh", "bash", "dash"}, LFOnly: true,
		Parse: parse.Shell, Consults: "bash", Signs: parse.ShellSigns,
	},
	{Kind: Glue, Extensions: []string{".liquid"}, IsTemplate: true, Parse: liquid.Parse},
	{Extensions: []string{".vue"}, Family: JavaScript, Scripts: component.Vue, Consults: "node", CanImport: module.NodeHas},
	{Extensions: []string{".svelte"}, Family: JavaScript, Scripts: component.Svelte, Consults: "node", CanImport: module.NodeHas},
	{Extensions: []string{".astro"}, Family: JavaScript, Scripts: component.Astro, Consults: "node", CanImport: module.NodeHas},

	// These have no parser, so a check lists their files as skipped.
	{Extensions: []string{".coffee"}, Family: JavaScript},
	{Extensions: []string{".pyw", ".pyx"}, Dialect: lex.Python},
	{Extensions: []string{".rb"}, Tags: []string{"ruby"}},
	{Extensions: []string{".rs"}, Tags: []string{"rust"}},
	{Extensions: []string{".java", ".kt", ".kts", ".scala"}, Tags: []string{"kotlin"}},
	{Extensions: []string{".c", ".h", ".cc", ".cpp", ".hpp", ".m", ".mm"}},
	{Extensions: []string{".cs"}, Tags: []string{"csharp"}},
	{Extensions: []string{".ex", ".exs", ".erl"}, Tags: []string{"elixir"}},
	{Extensions: []string{".php"}},
	{Extensions: []string{".swift"}},
	{Extensions: []string{".dart"}},
	{Extensions: []string{".lua"}},
	{Extensions: []string{".pl", ".r", ".clj", ".hs", ".ml", ".zig"}},
	{Kind: Glue, Extensions: []string{".sql", ".zsh", ".fish", ".ksh", ".ps1", ".ejs", ".erb", ".hbs", ".pug", ".njk", ".j2", ".jinja", ".twig", ".tmpl"}},
	{Kind: Markup, Extensions: []string{".html", ".htm", ".css", ".scss", ".sass", ".less", ".graphql", ".gql", ".proto", ".prisma"}},
	{Kind: Data, Extensions: []string{".mdx", ".toml", ".xml", ".json5", ".tf", ".hcl", ".nix"}},
}

// JavaScript has a name because Node checks it a second time, and other languages compile to it.
var JavaScript = &Language{
	Extensions: []string{".js", ".jsx", ".mjs", ".cjs"}, Interpreters: []string{"node", "nodejs"}, Tags: []string{"javascript"},
	Dialect: lex.JSX, Loader: api.LoaderJSX, // React projects keep JSX in .js files.
	Parse: parse.Script, Consults: "node", Signs: parse.JSSigns, Normalize: parse.NormalJS, IsBundle: parse.IsBundle,
	Summarize: module.Script, CanImport: module.NodeHas, Imported: module.NodeImported,
	Tests: "*.{test,spec,test-d}.{js,jsx,cjs,mjs} {test,test-*,*-test,*_test}.{js,cjs,mjs}",
}
