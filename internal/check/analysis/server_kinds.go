package analysis

import (
	"context"

	"mechanic/internal/check/analysis/lsp"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/text/lazy"
)

// serverKind is what differs between servers.
type serverKind struct {
	// connect may amend the kind, to suit the version that is installed.
	connect func(ctx context.Context, root string, tool toolchain.Tool, kind *serverKind) (serverWire, error)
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
	buffers     bufferSupport
	// inFlight, if set, limits the requests that are out at once.
	inFlight int
	// restartsOnChange is for a server that takes in a change in the background, and never says when it has.
	restartsOnChange bool
	// complainsOfSettings means that an error shown to the user is about settings, which it then goes on without.
	complainsOfSettings bool
}

// bufferSupport says which unsaved buffers a server's imports can resolve to.
type bufferSupport uint8

const (
	ownBuffer        bufferSupport = iota // none: a buffer counts only for its own file
	buffersOfFiles                        // those whose file is on disk
	buffersInFolders                      // those whose folder is on disk
	anyBuffer
)

// serverKinds is keyed by toolchain.Tool.Protocol.
var serverKinds = map[string]serverKind{
	"tsc": {
		connect: connectTSC, lineEnds: "\r\n", codePrefix: "TS", checksClosedFiles: true, hasProjects: true, buffers: anyBuffer,
		options: lsp.Object{"disablePushDiagnostics": true},
		settings: lsp.Object{"js/ts": lsp.Object{
			"disableAutomaticTypeAcquisition": true,
			"tsserver":                        lsp.Object{"automaticTypeAcquisition": lsp.Object{"enabled": false}},
			"reportStyleChecksAsWarnings":     false, // noUnusedLocals fails a build
		}},
	},
	"tsserver": {connect: connectTSServer, lineEnds: "\r\n\u2028\u2029", codePrefix: "TS", hasProjects: true, buffers: buffersInFolders},
	"gopls": {
		connect: connectGopls, lineEnds: "\n", checksClosedFiles: true, hasProjects: true, buffers: anyBuffer,
		emptyFile: "//go:build ignore\n\npackage ignore\n",
		inFlight:  1, // Requests that overlap each load the same packages, at ten times the memory.
	},
	"ty":      {connect: connectTy, lineEnds: "\r\n", buffers: buffersInFolders, complainsOfSettings: true},
	"pyrefly": {connect: connectPyrefly, lineEnds: "\r\n", buffers: ownBuffer, restartsOnChange: true},
	"pyright": {connect: connectPyright, lineEnds: "\r\n", buffers: buffersOfFiles, complainsOfSettings: true},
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
var installedFile = lazy.Regexp(`(^|/)(node_modules|site-packages|vendor)/`)
