GOLANGCI_VERSION := 2.12.2
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BUILD := CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X mechanic/internal/cli.version=$(VERSION)'
GOBIN ?= $(or $(shell go env GOBIN),$(shell go env GOPATH)/bin)
NODE_BIN := testdata/tools/node_modules/.bin
PLATFORMS := darwin-arm64 darwin-amd64 linux-arm64 linux-amd64

.PHONY: build install dist demo demo-model tools test test-race test-plain lint lint-js live bench eval

build:
	$(BUILD) -o bin/mechanic ./cmd/mechanic

install:
	$(BUILD) -o "$(GOBIN)/mechanic" ./cmd/mechanic

dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} $(BUILD) -o dist/$$platform/mechanic ./cmd/mechanic; \
		cp README.md dist/$$platform; \
		tar -czf dist/mechanic-$(VERSION)-$$platform.tar.gz -C dist/$$platform mechanic README.md; \
		rm -r dist/$$platform; \
	done
	cd dist && shasum -a 256 *.tar.gz > checksums.txt

demo: build
	@testdata/scripts/demo.sh

demo-model:
	@testdata/scripts/demo-model.sh

tools:
	@testdata/scripts/tools.sh

# The race detector would only slow these: they compute on one goroutine, or run the binary as another process.
NO_RACE := /internal/(dev|text|model/(reply|prompt|lookup)|lang/(mend|lex|loose|parse|outline|module))|/(carry|shape|quickfix|logs|equiv|rank)$$

# Tests of the binary build it themselves, which the test cache cannot see. They mostly wait, so several run at once.
# -trimpath, here and in lint, lets every checkout share one build cache.
GOTEST = go test -trimpath -count=1 -vet=off -parallel 5 -timeout 9m $(TESTFLAGS)

test: tools
	@$(MAKE) --no-print-directory -k -j2 test-race test-plain

test-race:
	@$(GOTEST) -race $$(go list ./... | grep -Ev '$(NO_RACE)')

test-plain:
	@$(GOTEST) $$(go list ./... | grep -E '$(NO_RACE)')

CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/mechanic
GOLANGCI := $(CACHE)/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint
# The linter's cache holds absolute paths, so each checkout is reached through the same link. Otherwise it would report another's files.
LINTED := $(CACHE)/linted

# conda-forge's build saves minutes of compiling.
$(GOLANGCI):
	if command -v micromamba >/dev/null; then micromamba create -q -y -p "$(abspath $(@D)/..)" -c conda-forge golangci-lint=$(GOLANGCI_VERSION); \
	else GOBIN="$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION); fi

lint: $(GOLANGCI) lint-js
	go vet -trimpath ./...
	GOOS=darwin GOARCH=arm64 CGO_ENABLED=0 go build -trimpath -o /dev/null ./cmd/mechanic
	GOOS=darwin GOARCH=arm64 CGO_ENABLED=0 go vet -trimpath ./...
	ln -sfn "$(CURDIR)" "$(LINTED)"
	cd "$(LINTED)" && GOFLAGS="$$(go env GOFLAGS) -trimpath" GOLANGCI_LINT_CACHE="$(CACHE)/lint" $(GOLANGCI) run ./...

lint-js: tools
	$(NODE_BIN)/eslint --config testdata/tools/eslint.config.mjs internal
	$(NODE_BIN)/tsc -p testdata/tools

# These need a network, real weights or a quiet machine, and are not part of CI.
live: build
	@testdata/scripts/live.sh

bench: build
	go run ./internal/dev/bench $(SECTIONS)

eval: build
	go run ./internal/dev/eval $(EVALFLAGS)
