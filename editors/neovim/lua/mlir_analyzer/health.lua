-- `:checkhealth mlir_analyzer`

local parsers = require('mlir_analyzer.parsers')
local programs = require('mlir_analyzer.programs')
local server = require('mlir_analyzer.server')

local health = vim.health

local M = {}

local BUILD = 'Run `:MlirAnalyzer build`.'
local LLVM_SERVERS = { 'mlir_lsp_server', 'mlir_pdll_lsp_server', 'tblgen_lsp_server' }

local function check_server()
  health.start('Server')
  local path, missing = server.program()
  if not path then
    return health.error(assert(missing))
  end
  local version, problem = programs.run({ path, '--version' })
  if version then
    health.ok(('%s at %s'):format(vim.trim(version), path))
  else
    health.error(assert(problem))
  end
  if not server.is_enabled() then
    health.warn('It is not enabled.', "Add `vim.lsp.enable('mlir_analyzer')` to init.lua.")
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = server.NAME })) do
    health.ok('Running in ' .. (client.root_dir or 'no project'))
  end
  for _, name in ipairs(LLVM_SERVERS) do
    if vim.lsp.is_enabled and vim.lsp.is_enabled(name) then
      health.warn(('`%s` is enabled too, so mistakes may be shown twice.'):format(name))
    end
  end
end

---@param name string
---@param purpose string
local function check_tool(name, purpose)
  local settings = vim.tbl_get(server.config(), 'settings', 'mlir-analyzer')
  local named = vim.tbl_get(settings or server.config().init_options or {}, 'tools', 'paths', name)
  local path = named or programs.find({ name, name .. '-22' })
  if path and vim.fn.executable(path) == 1 then
    health.ok(('%s at %s'):format(name, path))
  else
    local advice = 'Put it on PATH, or name it in the setting `tools.paths`.'
    health.warn(('`%s` was not found. Only %s need it.'):format(path or name, purpose), advice)
  end
end

---@param language string
local function check_parser(language)
  if not parsers.is_built(language) then
    return health.warn(language .. ': not built', BUILD)
  end
  for _, query in ipairs({ 'highlights', 'folds', 'indents', 'injections' }) do
    local is_loaded, problem = pcall(vim.treesitter.query.get, language, query)
    if not is_loaded then
      return health.error(('%s: %s'):format(language, problem), BUILD)
    end
  end
  if parsers.is_current(language) then
    health.ok(('%s: %s'):format(language, parsers.library(language)))
  else
    health.warn(language .. ': older than its grammar', BUILD)
  end
end

function M.check()
  check_server()
  health.start("LLVM's tools")
  check_tool('mlir-opt', 'RUN lines and .mlirbc files')
  check_tool('mlir-pdll', 'views of PDLL output')
  health.start('Tree-sitter parsers')
  for _, language in ipairs(parsers.LANGUAGES) do
    check_parser(language)
  end
  if not parsers.compiler() then
    health.warn('No C compiler was found to build them.', 'Install gcc or clang, or set CC.')
  end
end

return M
