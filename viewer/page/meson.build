page_files = files(
  'app.js', 'dom.js', 'format.js', 'icon.svg', 'index.html', 'notices.js', 'poll.js', 'server.js',
  'platform/conversations.js', 'platform/table.js', 'platform/view.js',
  'style/base.css', 'style/palette.css', 'style/platform.css', 'style/world.css',
  'world/budget.js', 'world/camera.js', 'world/colouring.js', 'world/fields.js', 'world/frame.js',
  'world/gestures.js', 'world/layout.js', 'world/shapes.js', 'world/view.js',
  'world/draw/density.js', 'world/draw/discs.js', 'world/draw/marks.js', 'world/draw/palette.js',
  'world/draw/pen.js', 'world/draw/plan.js', 'world/draw/program.js', 'world/draw/stage.js',
  'world/draw/trails.js',
  'world/panels/agent.js', 'world/panels/chart.js', 'world/panels/floors.js',
  'world/panels/legend.js', 'world/panels/path.js', 'world/panels/progress.js',
  'world/panels/sites.js', 'world/panels/transport.js',
)
