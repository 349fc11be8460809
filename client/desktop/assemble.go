package desktop

import (
	"image"
	"time"

	"gatecraft/client"
	"gatecraft/client/desktop/analysis"
	"gatecraft/client/desktop/chat"
	"gatecraft/client/desktop/classroom"
	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/course"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/hud"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/library"
	"gatecraft/client/desktop/menu"
	"gatecraft/client/desktop/notice"
	"gatecraft/client/desktop/overlay"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/scope"
	"gatecraft/client/desktop/settings"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/view"
	"gatecraft/client/desktop/wiring"
	"gatecraft/client/editor"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// chunkSource adapts a client to [scene.Source] and [wiring.Source].
type chunkSource struct{ *client.Client }

func (s chunkSource) Chunk(pos world.ChunkPos) scene.Snapshot {
	return scene.Snapshot(s.Client.Chunk(pos))
}

func (s chunkSource) getBlocksAndLayout(pos world.ChunkPos) (*world.Chunk, *layout.Layout) {
	chunk := s.Client.Chunk(pos)
	return chunk.Blocks, chunk.Layout
}

// newGame creates the components of a game and connects them. home is the user directory,
// and requestedRadius is the view distance with which c joined.
func newGame(c *client.Client, preferences *settings.Settings, home string, requestedRadius int) (*game, error) {
	g := &game{
		client:       c,
		settings:     preferences,
		ui:           ui.New(),
		notices:      &notice.Log{},
		toolbox:      tool.NewToolbox(c.LogicInterval()),
		labs:         &course.Labs{},
		screenSize:   image.Pt(DefaultWidth, DefaultHeight),
		displayScale: 1,
		startTime:    time.Now(),
	}
	var err error
	g.view, err = view.New(c, preferences, g.ui, g.toolbox.CancelDrag)
	if err != nil {
		return nil, err
	}
	source := chunkSource{c}
	g.editor = editor.New(c)
	g.scene = scene.New(source)
	g.wiring = wiring.NewWatcher(source.getBlocksAndLayout)
	analyzer := wiring.NewAnalyzer(source.getBlocksAndLayout)
	g.net = overlay.NewNetHighlight(analyzer)
	g.commands = command.NewRegistry(&preferences.KeyLabels, g.notices)
	g.dialogs = dialog.NewStack(g.ui, func() {
		g.toolbox.CancelDrag()
		g.view.SuspendCapture()
	})
	g.assembleTools(home)
	g.assembleCourse(home, analyzer)
	g.assembleDisplay(requestedRadius)
	g.commands.Register(input.View, command.Command{Run: g.view.ToggleCamera})
	g.commands.Register(input.Chat, command.Command{Run: g.chat.OpenInput})
	g.commands.Register(input.Escape, command.Command{Run: g.handleEscape})
	return g, nil
}

func (g *game) assembleTools(home string) {
	g.workspace = tool.NewWorkspace(tool.Dependencies{
		Client: g.client, Editor: g.editor, View: g.view, Toolbox: g.toolbox, Dialogs: g.dialogs, Notices: g.notices,
		Lab: g.labs, OnInputChange: g.wiring.ResetOscillation,
	})
	g.gestures = tool.NewGestures(g.workspace)
	tool.RegisterCommands(g.commands, g.workspace)
	analysis.RegisterCommands(g.commands, g.workspace)
	g.library = library.New(library.Dependencies{
		Client: g.client, Editor: g.editor, View: g.view, Toolbox: g.toolbox, Workspace: g.workspace,
		Commands: g.commands, Dialogs: g.dialogs, Notices: g.notices, Lab: g.labs,
	}, home)
	g.scope = scope.New(scope.Dependencies{
		Client: g.client, Editor: g.editor, UI: g.ui, View: g.view, Workspace: g.workspace,
		Commands: g.commands, Notices: g.notices,
		GetNetDrivers: func() []world.Pos { return g.net.Drivers },
		GetLabBounds:  g.labs.Bounds,
	})
}

func (g *game) assembleCourse(home string, analyzer *wiring.Analyzer) {
	commander := classroom.NewCommander(g.client, g.editor.Tasks, g.notices)
	g.course = course.New(course.Dependencies{
		Client: g.client, Editor: g.editor, UI: g.ui, View: g.view, Toolbox: g.toolbox, Workspace: g.workspace,
		Commands: g.commands, Dialogs: g.dialogs, Notices: g.notices, Scope: g.scope, Commander: commander, Labs: g.labs,
		TraceNet: analyzer.Trace, OnInputChange: g.wiring.ResetOscillation,
	}, home)
	commander.RegisterCommands(g.commands)
	getFrameTime := func() time.Time { return g.frameTime }
	classroom.RegisterDialog(g.commands, g.dialogs, commander, getFrameTime, g.course.OpenAssignDialog)
	g.chat = chat.NewPanel(g.ui, g.notices, commander.SendChatLine)
}

func (g *game) assembleDisplay(requestedRadius int) {
	g.menu = menu.New(menu.Dependencies{
		Client: g.client, Settings: g.settings, Commands: g.commands, Dialogs: g.dialogs,
		RequestedRadius: requestedRadius,
		GetRawInput:     func() input.State { return g.rawInput },
		OnResume:        g.view.RequestCapture,
		OnTutorial:      g.course.Tutorial.Start,
	})
	g.hud = hud.New(hud.Dependencies{
		Client: g.client, UI: g.ui, Scene: g.scene, Wiring: g.wiring, View: g.view, Toolbox: g.toolbox,
		Workspace: g.workspace, Commands: g.commands, Dialogs: g.dialogs, Notices: g.notices, Net: g.net,
		Scope: g.scope, Course: g.course, Chat: g.chat, Menu: g.menu,
	})
	g.painter = overlay.NewPainter(overlay.Dependencies{
		Client: g.client, Editor: g.editor, Scene: g.scene, Wiring: g.wiring, View: g.view, Toolbox: g.toolbox,
		Gestures: g.gestures, Net: g.net, Scope: g.scope, Labs: g.labs, Tutorial: g.course.Tutorial,
	})
}
