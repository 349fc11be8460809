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
    - lll
    - misspell
    - nilerr
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
  settings:
    errcheck:
      exclude-functions:
        # Files are written with os.WriteFile, so closing one can lose nothing.
        - (*os.File).Close
        # A bufio.Writer keeps its first error for Flush.
        - fmt.Fprintf(*bufio.Writer)
        - fmt.Fprintln(*bufio.Writer)
    lll:
      line-length: 120
    misspell:
      mode: restricted
    # The import rules of docs/architecture.md. Each rule denies all of this
    # module and then allows what the directory may use. Tests may import anything.
    depguard:
      rules:
        assets:
          list-mode: lax
          files: ["${base-path}/assets/**", "${base-path}/internal/**", "!$test"]
          deny: &ours [{ pkg: gatecraft/, desc: &layering "see the table of imports in docs/architecture.md" }]
        world:
          list-mode: lax
          files: ["${base-path}/world/**", "!$test"]
          allow: [gatecraft/world]
          deny: *ours
        terrain:
          list-mode: lax
          files: ["${base-path}/terrain/**", "!$test"]
          allow: [gatecraft/terrain, gatecraft/world, gatecraft/assets, gatecraft/internal]
          deny: *ours
        logic:
          list-mode: lax
          files: ["${base-path}/logic/**", "!$test"]
          allow: [gatecraft/logic, gatecraft/world, gatecraft/internal]
          deny: *ours
        ecs:
          list-mode: lax
          files: ["${base-path}/ecs/**", "!$test"]
          allow: [gatecraft/ecs, gatecraft/world]
          deny: *ours
        engine:
          list-mode: lax
          files: ["${base-path}/engine/**", "!$test"]
          allow: [gatecraft/engine, gatecraft/ecs, gatecraft/logic, gatecraft/terrain, gatecraft/world, gatecraft/assets, gatecraft/internal]
          deny: *ours
        net:
          list-mode: lax
          files: ["${base-path}/net/**", "!$test"]
          allow: [gatecraft/net, gatecraft/world, gatecraft/internal]
          deny: *ours
        server:
          list-mode: lax
          files: ["${base-path}/server/**", "!$test"]
          allow: [gatecraft/server, gatecraft/net, gatecraft/engine, gatecraft/ecs, gatecraft/logic, gatecraft/terrain, gatecraft/world, gatecraft/assets, gatecraft/internal]
          deny: *ours
        client:
          list-mode: lax
          files: ["${base-path}/client/**", "!${base-path}/client/desktop/desktoptest/**", "!$test"]
          allow: [gatecraft/client, gatecraft/net, gatecraft/world, gatecraft/logic, gatecraft/engine/movement, gatecraft/assets, gatecraft/internal]
          deny: *ours
        window:
          list-mode: lax
          files: ["$all", "!${base-path}/client/desktop/**", "!${base-path}/cmd/**"]
          deny: [{ pkg: gatecraft/client/desktop, desc: "only the program opens a window" }]
        ebitengine:
          list-mode: lax
          files: ["$all", "!${base-path}/client/desktop/**"]
          deny: [{ pkg: github.com/hajimehoshi/ebiten, desc: "only client/desktop draws" }]
        headless-client:
          list-mode: lax
          files: ["${base-path}/client/*.go", "${base-path}/client/replica/**", "${base-path}/client/bot/**", "!$test"]
          allow: [gatecraft/logic/layout$]
          deny: [{ pkg: gatecraft/logic, desc: "a client does not link the simulator" }]
        # Within its own top-level directory, each of these packages may import only those that it lists.
        client-connection:
          <<: &within-client { list-mode: lax, deny: [{ pkg: gatecraft/client, desc: *layering }] }
          files: ["${base-path}/client/connection/*.go", "!$test"]
          allow: [gatecraft/client/userdir$]
        client-desktop-analysis:
          <<: *within-client
          files: ["${base-path}/client/desktop/analysis/*.go", "!$test"]
          allow: [gatecraft/client/desktop/command$, gatecraft/client/desktop/dialog$, gatecraft/client/desktop/input$,
            gatecraft/client/desktop/tool$, gatecraft/client/desktop/ui$, gatecraft/client/editor$,
            gatecraft/client/task$]
        client-desktop-chat:
          <<: *within-client
          files: ["${base-path}/client/desktop/chat/*.go", "!$test"]
          allow: [gatecraft/client/desktop/notice$, gatecraft/client/desktop/ui$]
        client-desktop-classroom:
          <<: *within-client
          files: ["${base-path}/client/desktop/classroom/*.go", "!$test"]
          allow: [gatecraft/client$, gatecraft/client/desktop/command$, gatecraft/client/desktop/dialog$,
            gatecraft/client/desktop/input$, gatecraft/client/desktop/notice$, gatecraft/client/desktop/plots$,
            gatecraft/client/desktop/ui$, gatecraft/client/desktop/wording$, gatecraft/client/task$]
        client-desktop-command:
          <<: *within-client
          files: ["${base-path}/client/desktop/command/*.go", "!$test"]
          allow: [gatecraft/client/desktop/input$, gatecraft/client/desktop/notice$, gatecraft/client/desktop/ui$,
            gatecraft/client/desktop/wording$]
        client-desktop-course:
          <<: *within-client
          files: ["${base-path}/client/desktop/course/*.go", "!$test"]
          allow: [gatecraft/client$, gatecraft/client/desktop/analysis$, gatecraft/client/desktop/classroom$,
            gatecraft/client/desktop/command$, gatecraft/client/desktop/dialog$, gatecraft/client/desktop/input$,
            gatecraft/client/desktop/notice$, gatecraft/client/desktop/scope$, gatecraft/client/desktop/tool$,
            gatecraft/client/desktop/ui$, gatecraft/client/desktop/view$, gatecraft/client/desktop/wiring$,
            gatecraft/client/desktop/wording$, gatecraft/client/editor$]
        client-desktop-dialog:
          <<: *within-client
          files: ["${base-path}/client/desktop/dialog/*.go", "!$test"]
          allow: [gatecraft/client/desktop/ui$]
        client-desktop-hud:
          <<: *within-client
          files: ["${base-path}/client/desktop/hud/*.go", "!$test"]
          allow: [gatecraft/client$, gatecraft/client/desktop/atlas$, gatecraft/client/desktop/builder$,
            gatecraft/client/desktop/chat$, gatecraft/client/desktop/classroom$, gatecraft/client/desktop/command$,
            gatecraft/client/desktop/course$, gatecraft/client/desktop/dialog$, gatecraft/client/desktop/input$,
            gatecraft/client/desktop/menu$, gatecraft/client/desktop/notice$, gatecraft/client/desktop/overlay$,
            gatecraft/client/desktop/scene$, gatecraft/client/desktop/scope$, gatecraft/client/desktop/tool$,
            gatecraft/client/desktop/ui$, gatecraft/client/desktop/view$, gatecraft/client/desktop/wiring$,
            gatecraft/client/desktop/wording$]
        client-desktop-library:
          <<: *within-client
          files: ["${base-path}/client/desktop/library/*.go", "!$test"]
          allow: [gatecraft/client$, gatecraft/client/desktop/analysis$, gatecraft/client/desktop/atlas$,
            gatecraft/client/desktop/builder$, gatecraft/client/desktop/command$, gatecraft/client/desktop/dialog$,
            gatecraft/client/desktop/input$, gatecraft/client/desktop/notice$, gatecraft/client/desktop/tool$,
            gatecraft/client/desktop/ui$, gatecraft/client/desktop/view$, gatecraft/client/desktop/wording$,
            gatecraft/client/editor$, gatecraft/client/task$]
        client-desktop-menu:
          <<: *within-client
          files: ["${base-path}/client/desktop/menu/*.go", "!$test"]
          allow: [gatecraft/client$, gatecraft/client/desktop/command$, gatecraft/client/desktop/dialog$,
            gatecraft/client/desktop/input$, gatecraft/client/desktop/settings$, gatecraft/client/desktop/ui$]
        client-desktop-notice:
          <<: *within-client
          files: ["${base-path}/client/desktop/notice/*.go", "!$test"]
          allow: [gatecraft/client$, gatecraft/client/desktop/ui$]
        client-desktop-overlay:
          <<: *within-client
          files: ["${base-path}/client/desktop/overlay/*.go", "!$test"]
          allow: [gatecraft/client$, gatecraft/client/desktop/atlas$, gatecraft/client/desktop/builder$,
            gatecraft/client/desktop/course$, gatecraft/client/desktop/plots$, gatecraft/client/desktop/render$,
            gatecraft/client/desktop/scene$, gatecraft/client/desktop/scope$, gatecraft/client/desktop/shape$,
            gatecraft/client/desktop/tool$, gatecraft/client/desktop/topdown$, gatecraft/client/desktop/ui$,
            gatecraft/client/desktop/view$, gatecraft/client/desktop/wiring$, gatecraft/client/desktop/wording$,
            gatecraft/client/editor$]
        client-desktop-plots:
          <<: *within-client
          files: ["${base-path}/client/desktop/plots/*.go", "!$test"]
          allow: [gatecraft/client/desktop/wording$]
        client-desktop-scope:
          <<: *within-client
          files: ["${base-path}/client/desktop/scope/*.go", "!$test"]
          allow: [gatecraft/client$, gatecraft/client/desktop/command$, gatecraft/client/desktop/input$,
            gatecraft/client/desktop/notice$, gatecraft/client/desktop/plots$, gatecraft/client/desktop/tool$,
            gatecraft/client/desktop/ui$, gatecraft/client/desktop/view$, gatecraft/client/desktop/wording$,
            gatecraft/client/editor$]
        client-desktop-tool:
          <<: *within-client
          files: ["${base-path}/client/desktop/tool/*.go", "!$test"]
          allow: [gatecraft/client$, gatecraft/client/desktop/builder$, gatecraft/client/desktop/command$,
            gatecraft/client/desktop/dialog$, gatecraft/client/desktop/input$, gatecraft/client/desktop/notice$,
            gatecraft/client/desktop/topdown$, gatecraft/client/desktop/ui$, gatecraft/client/desktop/view$,
            gatecraft/client/desktop/wording$, gatecraft/client/editor$]
        client-desktop-view:
          <<: *within-client
          files: ["${base-path}/client/desktop/view/*.go", "!$test"]
          allow: [gatecraft/client$, gatecraft/client/desktop/builder$, gatecraft/client/desktop/input$,
            gatecraft/client/desktop/render$, gatecraft/client/desktop/settings$, gatecraft/client/desktop/topdown$,
            gatecraft/client/desktop/ui$, gatecraft/client/editor$]
        client-desktop-wording:
          <<: *within-client
          files: ["${base-path}/client/desktop/wording/*.go", "!$test"]
          allow: [gatecraft/client/desktop/ui$]
        client-prediction:
          <<: *within-client
          files: ["${base-path}/client/prediction/*.go", "!$test"]
          allow: [gatecraft/client/deadreckoning$]
        client-replica:
          <<: *within-client
          files: ["${base-path}/client/replica/*.go", "!$test"]
        client-request:
          <<: *within-client
          files: ["${base-path}/client/request/*.go", "!$test"]
          allow: [gatecraft/client/replica$]
        client-task:
          <<: *within-client
          files: ["${base-path}/client/task/*.go", "!$test"]
        client-userdir:
          <<: *within-client
          files: ["${base-path}/client/userdir/*.go", "!$test"]
        engine-quota:
          <<: &within-engine { list-mode: lax, deny: [{ pkg: gatecraft/engine, desc: *layering }] }
          files: ["${base-path}/engine/quota/*.go", "!$test"]
        logic-compile:
          <<: &within-logic { list-mode: lax, deny: [{ pkg: gatecraft/logic, desc: *layering }] }
          files: ["${base-path}/logic/compile/*.go", "!$test"]
          allow: [gatecraft/logic/chip$, gatecraft/logic/graph$, gatecraft/logic/kernel$, gatecraft/logic/layout$,
            gatecraft/logic/netlist$]
        logic-graph:
          <<: *within-logic
          files: ["${base-path}/logic/graph/*.go", "!$test"]
          allow: [gatecraft/logic/chip$]
        logic-kernel:
          <<: *within-logic
          files: ["${base-path}/logic/kernel/*.go", "!$test"]
          allow: [gatecraft/logic/chip$, gatecraft/logic/graph$]
        logic-layout:
          <<: *within-logic
          files: ["${base-path}/logic/layout/*.go", "!$test"]
        logic-rtl:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/*.go", "!$test"]
          allow: [gatecraft/logic/table$]
        logic-rtl-activity:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/activity/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$, gatecraft/logic/rtl/profile$]
        logic-rtl-bitparallel:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/bitparallel/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$, gatecraft/logic/rtl/machine$, gatecraft/logic/table$]
        logic-rtl-gates:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/gates/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$]
        logic-rtl-interpreter:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/interpreter/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$, gatecraft/logic/rtl/schedule$, gatecraft/logic/table$]
        logic-rtl-knownbits:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/knownbits/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$]
        logic-rtl-machine:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/machine/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$, gatecraft/logic/rtl/activity$, gatecraft/logic/rtl/interpreter$,
            gatecraft/logic/rtl/profile$, gatecraft/logic/rtl/schedule$, gatecraft/logic/rtl/wasm$,
            gatecraft/logic/table$]
        logic-rtl-passes:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/passes/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$, gatecraft/logic/rtl/passes/enables$, gatecraft/logic/rtl/passes/fields$,
            gatecraft/logic/rtl/passes/polarity$, gatecraft/logic/rtl/passes/regroup$,
            gatecraft/logic/rtl/passes/rewrite$, gatecraft/logic/rtl/passes/ripple$,
            gatecraft/logic/rtl/passes/tabulate$]
        logic-rtl-passes-enables:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/passes/enables/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$]
        logic-rtl-passes-fields:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/passes/fields/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$]
        logic-rtl-passes-polarity:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/passes/polarity/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$, gatecraft/logic/rtl/gates$]
        logic-rtl-passes-regroup:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/passes/regroup/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$, gatecraft/logic/rtl/gates$]
        logic-rtl-passes-rewrite:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/passes/rewrite/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$, gatecraft/logic/rtl/gates$]
        logic-rtl-passes-ripple:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/passes/ripple/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$, gatecraft/logic/rtl/gates$]
        logic-rtl-passes-tabulate:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/passes/tabulate/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$, gatecraft/logic/rtl/gates$]
        logic-rtl-profile:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/profile/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$, gatecraft/logic/table$]
        logic-rtl-rtlcodec:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/rtlcodec/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$]
        logic-rtl-schedule:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/schedule/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$, gatecraft/logic/rtl/knownbits$, gatecraft/logic/rtl/profile$,
            gatecraft/logic/table$]
        logic-rtl-wasm:
          <<: *within-logic
          files: ["${base-path}/logic/rtl/wasm/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$, gatecraft/logic/rtl/schedule$, gatecraft/logic/table$]
        logic-speculation:
          <<: *within-logic
          files: ["${base-path}/logic/speculation/*.go", "!$test"]
          allow: [gatecraft/logic/compile$, gatecraft/logic/graph$, gatecraft/logic/kernel$]
        logic-yosys:
          <<: *within-logic
          files: ["${base-path}/logic/yosys/*.go", "!$test"]
          allow: [gatecraft/logic/rtl$]
        net-framing:
          <<: &within-net { list-mode: lax, deny: [{ pkg: gatecraft/net, desc: *layering }] }
          files: ["${base-path}/net/framing/*.go", "!$test"]
        server-admin:
          <<: &within-server { list-mode: lax, deny: [{ pkg: gatecraft/server, desc: *layering }] }
          files: ["${base-path}/server/admin/*.go", "!$test"]
          allow: [gatecraft/server/admin/teleport$, gatecraft/server/classroom$, gatecraft/server/erasure$,
            gatecraft/server/grading/catalog$, gatecraft/server/history$, gatecraft/server/replication$,
            gatecraft/server/revocation$, gatecraft/server/session$, gatecraft/server/store$,
            gatecraft/server/store/worldcopy$]
        server-admin-export:
          <<: *within-server
          files: ["${base-path}/server/admin/export/*.go", "!$test"]
          allow: [gatecraft/server/classroom$, gatecraft/server/history$, gatecraft/server/store$]
        server-admin-livehistory:
          <<: *within-server
          files: ["${base-path}/server/admin/livehistory/*.go", "!$test"]
          allow: [gatecraft/server/history$, gatecraft/server/store$]
        server-admin-notify:
          <<: *within-server
          files: ["${base-path}/server/admin/notify/*.go", "!$test"]
          allow: [gatecraft/server/replication$, gatecraft/server/session$]
        server-admin-teleport:
          <<: *within-server
          files: ["${base-path}/server/admin/teleport/*.go", "!$test"]
          allow: [gatecraft/server/classroom$]
        server-avatarsync:
          <<: *within-server
          files: ["${base-path}/server/avatarsync/*.go", "!$test"]
          allow: [gatecraft/server/cluster$, gatecraft/server/replication$]
        server-backup:
          <<: *within-server
          files: ["${base-path}/server/backup/*.go", "!$test"]
          allow: [gatecraft/server/history$, gatecraft/server/revocation$, gatecraft/server/store$,
            gatecraft/server/store/worldcopy$, gatecraft/server/worlddir$]
        server-classroom-matching:
          <<: *within-server
          files: ["${base-path}/server/classroom/matching/*.go", "!$test"]
          allow: [gatecraft/server/classroom/names$]
        server-classroom-names:
          <<: *within-server
          files: ["${base-path}/server/classroom/names/*.go", "!$test"]
        server-erasure:
          <<: *within-server
          files: ["${base-path}/server/erasure/*.go", "!$test"]
          allow: [gatecraft/server/classroom$, gatecraft/server/grading/catalog$, gatecraft/server/history$,
            gatecraft/server/store$]
        server-grading:
          <<: *within-server
          files: ["${base-path}/server/grading/*.go", "!$test"]
          allow: [gatecraft/server/classroom$, gatecraft/server/grading/catalog$, gatecraft/server/replication$,
            gatecraft/server/session$, gatecraft/server/store$]
        server-grading-catalog:
          <<: *within-server
          files: ["${base-path}/server/grading/catalog/*.go", "!$test"]
        server-httpserver:
          <<: *within-server
          files: ["${base-path}/server/httpserver/*.go", "!$test"]
        server-login:
          <<: *within-server
          files: ["${base-path}/server/login/*.go", "!$test"]
          allow: [gatecraft/server/classroom$, gatecraft/server/replication$, gatecraft/server/session$,
            gatecraft/server/store$]
        server-metrics:
          <<: *within-server
          files: ["${base-path}/server/metrics/*.go", "!$test"]
          allow: [gatecraft/server/replication$]
        server-node:
          <<: *within-server
          files: ["${base-path}/server/node/*.go", "!$test"]
          allow: [gatecraft/server$, gatecraft/server/classroom$, gatecraft/server/cluster$,
            gatecraft/server/grading/catalog$, gatecraft/server/httpserver$, gatecraft/server/login$,
            gatecraft/server/metrics$, gatecraft/server/replication$, gatecraft/server/session$,
            gatecraft/server/store$, gatecraft/server/store/worldcopy$, gatecraft/server/tick$,
            gatecraft/server/tunnel$, gatecraft/server/worlddir$]
        server-presencekey:
          <<: *within-server
          files: ["${base-path}/server/presencekey/*.go", "!$test"]
          allow: [gatecraft/server/presence$, gatecraft/server/revocation$, gatecraft/server/store$]
        server-replication:
          <<: *within-server
          files: ["${base-path}/server/replication/*.go", "!$test"]
        server-revocation:
          <<: *within-server
          files: ["${base-path}/server/revocation/*.go", "!$test"]
          allow: [gatecraft/server/store$]
        server-session:
          <<: *within-server
          files: ["${base-path}/server/session/*.go", "!$test"]
          allow: [gatecraft/server/replication$]
        server-store-internal-mutation:
          <<: *within-server
          files: ["${base-path}/server/store/internal/mutation/*.go", "!$test"]
        server-store-internal-sqlitefile:
          <<: *within-server
          files: ["${base-path}/server/store/internal/sqlitefile/*.go", "!$test"]
          allow: [gatecraft/server/store/internal/worldfile$]
        server-store-internal-worldfile:
          <<: *within-server
          files: ["${base-path}/server/store/internal/worldfile/*.go", "!$test"]
          allow: [gatecraft/server/store/internal/mutation$]
        server-store-internal-writequeue:
          <<: *within-server
          files: ["${base-path}/server/store/internal/writequeue/*.go", "!$test"]
          allow: [gatecraft/server/store/internal/mutation$]
        server-store-worldcopy:
          <<: *within-server
          files: ["${base-path}/server/store/worldcopy/*.go", "!$test"]
          allow: [gatecraft/server/store$, gatecraft/server/store/internal/sqlitefile$,
            gatecraft/server/store/internal/worldfile$]
        server-tick:
          <<: *within-server
          files: ["${base-path}/server/tick/*.go", "!$test"]
          allow: [gatecraft/server/classroom$, gatecraft/server/metrics$, gatecraft/server/replication$,
            gatecraft/server/session$, gatecraft/server/store$, gatecraft/server/worlddir$]
        server-worlddir:
          <<: *within-server
          files: ["${base-path}/server/worlddir/*.go", "!$test"]
          allow: [gatecraft/server/classroom$, gatecraft/server/erasure$, gatecraft/server/history$,
            gatecraft/server/presencekey$, gatecraft/server/revocation$, gatecraft/server/store$,
            gatecraft/server/store/worldcopy$]
        world-labdata:
          <<: &within-world { list-mode: lax, deny: [{ pkg: gatecraft/world, desc: *layering }] }
          files: ["${base-path}/world/labdata/*.go", "!$test"]
          allow: [gatecraft/world$]
        world-memimage:
          <<: *within-world
          files: ["${base-path}/world/memimage/*.go", "!$test"]
          allow: [gatecraft/world/codec$]

  exclusions:
    rules:
      # A struct tag cannot be wrapped.
      - { linters: [lll], source: 'help:"' }

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
