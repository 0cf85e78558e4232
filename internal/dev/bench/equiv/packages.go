package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"mechanic/internal/engine/guard"
	"mechanic/internal/lang/outline"
	"mechanic/internal/shell"
	"mechanic/internal/tree/files"
)

// source is a package, and the files in it that its authors wrote.
type source struct{ name, version, glob string }

var sets = map[string][]source{
	"tune": {
		{"semver", "7.6.3", "{classes,functions,internal,ranges}/*.js"},
		{"lodash-es", "4.17.21", "[a-z]*.js"},
		{"d3-array", "3.2.4", "src/*.js"},
		{"fs-extra", "11.2.0", "lib/*/*.js"},
		{"koa", "2.15.3", "lib/*.js"},
		{"p-retry", "6.2.1", "index.js"},
		{"lilconfig", "3.1.3", "src/index.js"},
		{"validator", "13.12.0", "es/lib/*.js"},
		{"ramda", "0.30.1", "es/internal/*.js"},
		{"query-string", "9.1.1", "base.js"},
		{"cacache", "18.0.4", "lib/**/*.js"},
		{"express", "4.21.2", "lib/*.js"},
		{"@npmcli/package-json", "5.2.1", "lib/*.js"},
		{"@tanstack/query-core", "5.62.0", "src/*.ts"},
		{"del", "7.1.0", "index.js"},
		{"bin-links", "4.0.4", "lib/*.js"},
		{"axios", "1.7.9", "lib/{core,helpers}/*.js"},
		{"date-fns", "3.6.0", "{add,differenceIn,each,get,is}*.mjs"},
		{"rxjs", "7.8.1", "src/internal/{*,util/*}.ts"},
		{"@npmcli/fs", "3.1.1", "lib/**/*.js"},
		{"@npmcli/git", "5.0.8", "lib/*.js"},
		{"libnpmversion", "6.0.3", "lib/*.js"},
		{"npm-package-arg", "11.0.3", "lib/npa.js"},
		{"ssri", "10.0.6", "lib/index.js"},
		{"p-queue", "8.0.1", "dist/*.js"},
		{"bootstrap", "5.3.3", "js/src/**/*.js"},
		{"react-hot-toast", "2.4.1", "src/**/*.{ts,tsx}"},
		{"luxon", "3.5.0", "src/**/*.js"},
		{"immer", "10.1.1", "src/**/*.ts"},
		{"execa", "9.5.2", "lib/**/*.js"},
		{"@npmcli/config", "8.3.4", "lib/*.js"},
		{"photoswipe", "5.4.4", "src/js/**/*.js"},
		{"react-colorful", "5.6.1", "src/**/*.{ts,tsx}"},
		{"react-day-picker", "9.4.4", "src/**/*.{ts,tsx}"},
		{"markdown-it", "14.1.0", "lib/**/*.mjs"},
		{"workbox-precaching", "7.3.0", "src/**/*.ts"},
		{"ky", "1.7.2", "distribution/**/*.js"},
		{"npm-profile", "10.0.0", "lib/*.js"},
	},
	"report": {
		{"plyr", "3.7.8", "src/js/**/*.js"},
		{"focus-trap", "7.6.2", "index.js"},
		{"@hello-pangea/dnd", "17.0.0", "src/**/*.{ts,tsx}"},
		{"react-dropzone", "14.3.5", "src/**/*.js"},
		{"mobx", "6.13.5", "src/**/*.ts"},
		{"commander", "12.1.0", "lib/*.js"},
		{"kafkajs", "2.2.4", "src/{admin,broker,cluster,consumer,producer}/**/*.js"},
	},
}

// function is one that an improvement run would ask about.
type function struct {
	outline.Function
	*outline.Tokens
	source, root, path string
	// first and last are its tokens.
	first, last int
}

// install fetches the packages, without running their scripts, and returns their functions.
func install(ctx context.Context, dir string, sources []source) (all []function, err error) {
	if len(sources) == 0 {
		return nil, errors.New(`the sets are "report" and "tune"`)
	}
	args := []string{"npm", "install", "--prefix", dir, "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"}
	for _, s := range sources {
		args = append(args, s.name+"@"+s.version)
	}
	if result, err := shell.Run(ctx, shell.Command{Args: args}); err != nil {
		return nil, fmt.Errorf("npm install: %w\n%s", err, result.Output)
	}
	for _, s := range sources {
		found, err := functionsIn(s.name, filepath.Join(dir, "node_modules", s.name), s.glob, usualLength)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// The most lines that a function may have.
const usualLength, anyLength = 80, math.MaxInt

func functionsIn(source, root, glob string, longest int) (all []function, err error) {
	paths, err := files.Glob(root, []string{glob})
	for _, path := range paths {
		if !guard.IsTest(path) && !strings.Contains(path, ".default.") {
			all = append(all, functionsOf(source, root, path, longest)...)
		}
	}
	return all, err
}

func functionsOf(source, root, path string, longest int) (all []function) {
	content, _ := os.ReadFile(filepath.Join(root, path))
	found, _ := outline.Of(path, content)
	dialect, _ := outline.Dialect(path)
	tokens := outline.Split(content, dialect)
	for _, f := range found {
		// Babel puts each of its own helpers on one line.
		if written := f.LastLine > f.Line || longest == anyLength; f.Depth == 0 && written && f.LastLine-f.Line < longest {
			all = append(all, function{f, tokens, source, root, path, tokens.Index(f.Start), tokens.Index(f.End) - 1})
		}
	}
	return all
}
