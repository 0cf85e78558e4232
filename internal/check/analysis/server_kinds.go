package analysis

import (
	"context"
	"regexp"
	"sync"

	"mechanic/internal/check/analysis/lsp"
	"mechanic/internal/lang/toolchain"
)

// serverKind is what differs between servers.
type serverKind struct {
	connect func(ctx context.Context, root string, tool toolchain.Tool, kind serverKind) (serverWire, error)
	// options go with the first message. settings are for the server to ask for, by section.
	options, settings lsp.Object
	lineEnds          string
	codePrefix        string
	// emptyFile is the content of a file that declares nothing.
	emptyFile string
	// checksClosedFiles means that a file need not be opened to be asked about.
	checksClosedFiles bool
	// hasProjects means that a file is checked only if a settings file includes it.
	hasProjects bool
	// listsDisk means that a buffer for a new file is found only by an import, in a folder that exists.
	listsDisk bool
}

// serverKinds is keyed by toolchain.Tool.Protocol.
var serverKinds = map[string]serverKind{
	"tsc": {
		connect: connectTSC, lineEnds: "\r\n", codePrefix: "TS", checksClosedFiles: true, hasProjects: true,
		options: lsp.Object{"disablePushDiagnostics": true},
		settings: lsp.Object{"js/ts": lsp.Object{
			"disableAutomaticTypeAcquisition": true,
			"tsserver":                        lsp.Object{"automaticTypeAcquisition": lsp.Object{"enabled": false}},
			"reportStyleChecksAsWarnings":     false, // noUnusedLocals fails a build
		}},
	},
	"tsserver": {connect: connectTSServer, lineEnds: "\r\n\u2028\u2029", codePrefix: "TS", hasProjects: true, listsDisk: true},
	"gopls":    {connect: connectGopls, lineEnds: "\n", emptyFile: "//go:build ignore\n\npackage ignore\n", hasProjects: true},
	"ty":       {connect: connectPlainLSP, lineEnds: "\r\n"},
	"pyrefly":  {connect: connectPlainLSP, lineEnds: "\r\n"},
	"pyright":  {connect: connectPlainLSP, lineEnds: "\r\n"},
}

func init() {
	for protocol, kind := range serverKinds {
		Protocols[protocol] = kind.start
	}
}

// languageIDs are the protocol's names for the kinds of file.
var languageIDs = map[string]string{
	".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "typescriptreact",
	".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascriptreact",
	".go": "go", ".py": "python", ".pyi": "python",
}

// installedFile matches the path of a dependency's file.
var installedFile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|/)(node_modules|site-packages|vendor)/`)
})
