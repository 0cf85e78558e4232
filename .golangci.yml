version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      # Imports point down the table in docs/architecture.md. Each rule keeps a folder from those below it.
      rules:
        task:
          files: ["**/internal/text/**", "!$test"]
          deny: [{pkg: mechanic/internal/task}]
        api:
          files: ["**/internal/{text,task}/**", "!$test"]
          deny: [{pkg: mechanic/internal/api}]
        shell:
          files: ["**/internal/{text,task,api}/**", "**/{tui,themes}/**", "!$test"]
          deny: [{pkg: mechanic/internal/shell}]
        store:
          files: ["**/internal/{text,task,api,shell}/**", "**/{tui,themes}/**", "!$test"]
          deny: [{pkg: mechanic/internal/store}]
        lang:
          files: ["**/internal/{text,task,api,shell,store}/**", "**/{tui,themes}/**", "!$test"]
          deny: [{pkg: mechanic/internal/lang}]
        config:
          files: ["**/internal/{text,task,api,shell,store,lang}/**", "**/{tui,themes}/**", "!$test"]
          deny: [{pkg: mechanic/internal/config}]
        tree:
          files: ["**/internal/{text,task,api,shell,store,lang,config}/**", "**/{tui,themes}/**", "!$test"]
          deny: [{pkg: mechanic/internal/tree}]
        model:
          files: ["**/internal/{text,task,api,shell,store,lang,config,tree}/**", "**/{tui,themes}/**", "!$test"]
          deny: [{pkg: mechanic/internal/model}]
        ops:
          files: ["**/internal/{text,task,api,shell,store,lang,config,tree,model}/**", "**/{tui,themes}/**", "!$test"]
          deny: [{pkg: mechanic/internal/ops}]
        check:
          files: ["**/internal/{text,task,api,shell,store,lang,config,tree,model,ops}/**", "**/{tui,themes}/**", "!$test"]
          deny: [{pkg: mechanic/internal/check}]
        engine:
          files: ["**/internal/{text,task,api,shell,store,lang,config,tree,model,ops,check}/**", "**/{tui,themes}/**", "!$test"]
          deny: [{pkg: mechanic/internal/engine}]
        job:
          files: ["**/internal/{text,task,api,shell,store,lang,config,tree,model,ops,check,engine}/**", "**/{tui,themes}/**", "!$test"]
          deny: [{pkg: mechanic/internal/job}]
        app:
          files: ["**/internal/{text,task,api,shell,store,lang,config,tree,model,ops,check,engine,job}/**", "**/{tui,themes}/**", "!$test"]
          deny: [{pkg: mechanic/internal/app}]
        cli:
          files: ["**/internal/{text,task,api,shell,store,lang,config,tree,model,ops,check,engine,job,app}/**", "**/{tui,themes}/**", "!$test"]
          deny: [{pkg: mechanic/internal/cli}]
        dev:
          files: [$all, "!**/internal/dev/**", "!$test"]
          deny: [{pkg: mechanic/internal/dev}]
        tui:
          files: ["**/internal/**", "!**/internal/{cli,dev}/**", "!$test"]
          deny: [{pkg: mechanic/tui}]
        job-contract:
          files: ["**/internal/job/**", "!**/internal/job/contract/**", "!$test"]
          deny: [{pkg: mechanic/internal/job/contract}]
        job-repair:
          files: ["**/internal/job/**", "!**/internal/job/repair/**", "!$test"]
          deny: [{pkg: mechanic/internal/job/repair}]
        job-issue:
          files: ["**/internal/job/**", "!**/internal/job/issue/**", "!$test"]
          deny: [{pkg: mechanic/internal/job/issue}]
        job-improve:
          files: ["**/internal/job/**", "!**/internal/job/improve/**", "!$test"]
          deny: [{pkg: mechanic/internal/job/improve}]
  exclusions:
    presets:
      - std-error-handling
    paths:
      - node_modules
formatters:
  enable:
    - gofmt
