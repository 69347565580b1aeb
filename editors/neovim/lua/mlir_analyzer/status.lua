-- Shows `mlir-analyzer status` for the current file, under the editor's settings.

local report = require('mlir_analyzer.report')
local server = require('mlir_analyzer.server')

local M = {}

-- The settings that decide what is found.
local FLAGS = {
  { key = 'mlir', flag = '--mlir', is_path = true },
  { key = 'include', flag = '-I', is_path = true },
  { key = 'databases', flag = '--database', is_path = true },
  { key = 'exclude', flag = '--exclude', is_path = true },
  { key = 'define', flag = '-D' },
}

---@param config vim.lsp.Config|vim.lsp.ClientConfig
---@param root string The folder that paths in the settings start from.
---@return string[]
local function flags_of(config, root)
  local settings = vim.tbl_get(config, 'settings', 'mlir-analyzer') or config.init_options or {}
  local flags = {}
  for _, setting in ipairs(FLAGS) do
    for value in vim.iter({ settings[setting.key] }):flatten() do
      local is_relative = setting.is_path and vim.fn.isabsolutepath(value) == 0
      local needs_root = is_relative and not (setting.key == 'mlir' and value == 'bundled')
      vim.list_extend(flags, { setting.flag, needs_root and vim.fs.joinpath(root, value) or value })
    end
  end
  return flags
end

function M.show()
  local program, problem = server.program()
  if not program then
    return report.failure(assert(problem))
  end
  local client = server.attached(vim.api.nvim_get_current_buf())
  local config = client and client.config or server.config()
  local flags = flags_of(config, client and client.root_dir or vim.fn.getcwd())
  local folder = vim.fn.expand('%:p:h')
  vim.system(
    { vim.fs.abspath(program), 'status', unpack(flags) },
    { text = true, env = config.cmd_env, cwd = vim.fn.isdirectory(folder) == 1 and folder or nil },
    vim.schedule_wrap(function(done)
      report.output('status', 'text', done.stderr .. done.stdout)
    end)
  )
end

return M
