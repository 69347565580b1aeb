local lenses = require('mlir_analyzer.lenses')
local server = require('mlir_analyzer.server')

---@type vim.lsp.Config
return {
  cmd = server.start,
  filetypes = { 'mlir', 'tablegen', 'pdll' },
  root_markers = { '.git', 'mlir-analyzer.toml' },
  reuse_client = server.can_serve,
  commands = { [lenses.RUN_LINE] = lenses.execute, [lenses.PASS_DIFF] = lenses.execute },
}
