version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
  exclusions:
    presets: [std-error-handling]
  settings:
    errcheck:
      exclude-functions: # these keep their first error for Flush
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteRune
        - (*bufio.Writer).WriteString
    # The layers of docs/architecture.md, from the bottom: each rule lists all
    # that its packages may import from this module, besides the root.
    depguard:
      rules:
        # The root and the helpers know no game.
        helpers:
          list-mode: lax
          files:
            - "${base-path}/*.go"
            - "${base-path}/internal/budget/**"
            - "${base-path}/internal/store/**"
            - "${base-path}/internal/textin/**"
            - "${base-path}/internal/figure/**"
            - "${base-path}/internal/logic/**"
            - "!$test"
          deny: [{ pkg: github.com/tsume/tsume/, desc: imports run down the layers }]
          allow:
            - github.com/tsume/tsume/internal/budget
            - github.com/tsume/tsume/internal/store
            - github.com/tsume/tsume/internal/textin
        # Neither do the engines.
        engines:
          list-mode: lax
          files:
            - "${base-path}/internal/engine/**"
            - "!$test"
          deny: [{ pkg: github.com/tsume/tsume/, desc: imports run down the layers }]
          allow:
            - github.com/tsume/tsume/internal/budget
            - github.com/tsume/tsume/internal/store
            - github.com/tsume/tsume/internal/textin
        # Rules know no solver.
        rules:
          list-mode: lax
          files:
            - "${base-path}/antislide/*.go"
            - "${base-path}/mines/*.go"
            - "${base-path}/puyo/*.go"
            - "${base-path}/quixo/*.go"
            - "${base-path}/wells/*.go"
            - "!$test"
          deny: [{ pkg: github.com/tsume/tsume/, desc: imports run down the layers }]
          allow:
            - github.com/tsume/tsume/internal/budget
            - github.com/tsume/tsume/internal/store
            - github.com/tsume/tsume/internal/textin
        # Checkers use the rules, and no solver or engine.
        cert:
          list-mode: lax
          files:
            - "${base-path}/internal/cert/**"
            - "!$test"
          deny: [{ pkg: github.com/tsume/tsume/, desc: imports run down the layers }]
          allow:
            - github.com/tsume/tsume/internal/budget
            - github.com/tsume/tsume/internal/store
            - github.com/tsume/tsume/internal/textin
            - github.com/tsume/tsume/internal/cert
            - github.com/tsume/tsume/antislide$
            - github.com/tsume/tsume/mines$
            - github.com/tsume/tsume/puyo$
            - github.com/tsume/tsume/quixo$
            - github.com/tsume/tsume/wells$
        # Solvers and reductions never draw or print.
        solvers:
          list-mode: lax
          files:
            - "${base-path}/antislide/*/**"
            - "${base-path}/mines/*/**"
            - "${base-path}/puyo/*/**"
            - "${base-path}/quixo/*/**"
            - "${base-path}/wells/*/**"
            - "${base-path}/reduce/**"
            - "!$test"
          deny: [{ pkg: github.com/tsume/tsume/, desc: imports run down the layers }]
          allow:
            - github.com/tsume/tsume/internal/logic
            - github.com/tsume/tsume/internal/budget
            - github.com/tsume/tsume/internal/store
            - github.com/tsume/tsume/internal/textin
            - github.com/tsume/tsume/internal/cert
            - github.com/tsume/tsume/internal/engine
            - github.com/tsume/tsume/internal/puyobits
            - github.com/tsume/tsume/antislide
            - github.com/tsume/tsume/mines
            - github.com/tsume/tsume/puyo
            - github.com/tsume/tsume/quixo
            - github.com/tsume/tsume/wells
            - github.com/tsume/tsume/reduce
        # What a question is does not depend on a game.
        question:
          list-mode: lax
          files:
            - "${base-path}/internal/question/**"
            - "!$test"
          deny: [{ pkg: github.com/tsume/tsume/, desc: imports run down the layers }]
          allow:
            - github.com/tsume/tsume/internal/budget
            - github.com/tsume/tsume/internal/store
            - github.com/tsume/tsume/internal/textin
            - github.com/tsume/tsume/internal/cert$
            - github.com/tsume/tsume/internal/figure
        # Questions know no door.
        ask:
          list-mode: lax
          files:
            - "${base-path}/internal/ask/**"
            - "!$test"
          deny: [{ pkg: github.com/tsume/tsume/, desc: imports run down the layers }]
          allow:
            - github.com/tsume/tsume/internal/logic
            - github.com/tsume/tsume/internal/sample
            - github.com/tsume/tsume/internal/budget
            - github.com/tsume/tsume/internal/store
            - github.com/tsume/tsume/internal/textin
            - github.com/tsume/tsume/internal/ask
            - github.com/tsume/tsume/internal/cert
            - github.com/tsume/tsume/internal/engine
            - github.com/tsume/tsume/internal/figure
            - github.com/tsume/tsume/internal/question
            - github.com/tsume/tsume/antislide
            - github.com/tsume/tsume/mines
            - github.com/tsume/tsume/puyo
            - github.com/tsume/tsume/quixo
            - github.com/tsume/tsume/wells
            - github.com/tsume/tsume/reduce
        # The catalog only lists.
        catalog:
          list-mode: lax
          files:
            - "${base-path}/internal/catalog/**"
            - "!$test"
          deny: [{ pkg: github.com/tsume/tsume/, desc: imports run down the layers }]
          allow:
            - github.com/tsume/tsume/internal/ask
            - github.com/tsume/tsume/internal/question
        # Workers serve the doors.
        worker:
          list-mode: lax
          files:
            - "${base-path}/internal/worker/**"
            - "!$test"
          deny: [{ pkg: github.com/tsume/tsume/, desc: imports run down the layers }]
          allow:
            - github.com/tsume/tsume/internal/budget
            - github.com/tsume/tsume/internal/store
            - github.com/tsume/tsume/internal/textin
            - github.com/tsume/tsume/internal/catalog
            - github.com/tsume/tsume/internal/figure
            - github.com/tsume/tsume/internal/question
        # Doors hold no game logic.
        doors:
          list-mode: lax
          files:
            - "${base-path}/internal/cli/**"
            - "${base-path}/internal/web/**"
            - "${base-path}/internal/batch/**"
            - "!$test"
          deny: [{ pkg: github.com/tsume/tsume/, desc: imports run down the layers }]
          allow:
            - github.com/tsume/tsume/internal/budget
            - github.com/tsume/tsume/internal/store
            - github.com/tsume/tsume/internal/textin
            - github.com/tsume/tsume/internal/batch
            - github.com/tsume/tsume/internal/catalog
            - github.com/tsume/tsume/internal/figure
            - github.com/tsume/tsume/internal/question
            - github.com/tsume/tsume/internal/web
            - github.com/tsume/tsume/internal/worker

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
