package guard

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"mechanic/internal/config"
	"mechanic/internal/lang"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
)

// class is a kind of file, known by its name.
type class struct {
	name     string
	patterns files.Patterns
}

func patterns(list string) files.Patterns {
	compiled, err := files.Compile(strings.Fields(list))
	if err != nil {
		panic(err)
	}
	return compiled
}

var never = sync.OnceValue(func() []class {
	return []class{
		{"mechanic's own config", patterns(config.FileName)},
		{"git's own", patterns(`.git .gitmodules .gitattributes .husky/ .githooks/`)},
		{"an installed package", patterns(`node_modules/`)},
		{"a file of secrets", patterns(`.env* *.env .npmrc .netrc .pypirc .pgpass .ssh/ .aws/ .secrets secrets/
			*.{pem,key,p12,pfx,jks,keystore} id_{rsa,dsa,ecdsa,ed25519}*
			{,*.,*-,*_}{secret,secrets,credentials}.{json,yaml,yml,toml,ini,txt} service-account*.json`)},
		{"a lock file", patterns(`*.lock *.lockb package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum`)},
		{"a CI workflow", patterns(`**/.github/workflows/ **/.github/actions/ .gitlab-ci.yml .circleci/ .buildkite/ .ci/
			.travis.yml Jenkinsfile azure-pipelines.yml bitbucket-pipelines.yml`)},
	}
})

var tests = sync.OnceValue(func() files.Patterns {
	list := `test/ tests/ __tests__/ __snapshots__/ __mocks__/ e2e/`
	for _, l := range lang.Table {
		list += " " + l.Tests
	}
	return patterns(list)
})

var checkSettings = sync.OnceValue(func() files.Patterns {
	return patterns(`package.json {ts,js}config*.json .eslintrc* .eslintignore biome.json* .oxlintrc.json .mocharc* .babelrc*
		{eslint,vitest,vite,jest,playwright,babel}.{config,workspace,setup}.* Makefile .golangci.* .theme-check.yml pytest.ini tox.ini pyproject.toml`)
})

// IsTest reports whether a path is a test's, by the usual conventions.
func IsTest(path string) bool { return tests().MatchFold(path) }

// IsCheckSetting reports whether a file decides what the project's checks check.
func IsCheckSetting(path string) bool { return checkSettings().MatchFold(path) }

// ChangesAJudge says how a diff changes what would judge it, an existing test or a check's settings, or returns "".
func ChangesAJudge(files []diff.File) string {
	for _, f := range files {
		if IsTest(f.Path) && f.Before != nil {
			return "it changes the test " + f.Path + ", so a person decides"
		} else if IsCheckSetting(f.Path) {
			return "it changes " + f.Path + ", which sets what is checked, so a person decides"
		}
	}
	return ""
}

// protectedElsewhere asks the other projects that hold a file: those inside this one, and
// those around it in the same repository. What is protected must not depend on where mechanic was started.
func (g *Guard) protectedElsewhere(name string) (why string) {
	file := filepath.Join(g.checkout, name)
	for dir := range pathname.FoldersAbove(file) {
		if dir != g.checkout && tree.Dir(dir).Exists(config.FileName) {
			other := pathname.Rel(g.checkout, filepath.Join(dir, config.FileName))
			if protected, err := protectedIn(dir); err != nil {
				return fmt.Sprintf("may be protected by %s, which cannot be read (%v)", other, err)
			} else if protected.MatchFold(pathname.Rel(dir, file)) {
				return "is protected by " + other
			}
		}
		if len(dir) <= len(g.checkout) && tree.Dir(dir).Exists(".git") {
			break
		}
	}
	return ""
}

func protectedIn(root string) (files.Patterns, error) {
	cfg, err := config.Load(root)
	if err != nil {
		return files.Patterns{}, err
	}
	return files.Compile(cfg.Protected)
}
