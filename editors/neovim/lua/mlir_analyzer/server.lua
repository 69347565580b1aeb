-- Finds, starts and talks to the language server.

local programs = require('mlir_analyzer.programs')
local report = require('mlir_analyzer.report')

local M = {}

M.NAME = 'mlir_analyzer'

local START_MS = 30 * 1000
local STOP_MS = 3 * 1000
-- The server has its own limit on a tool's time, and CTRL-C ends a wait.
local ANSWER_MS = 60 * 60 * 1000

local NOT_ENABLED = "the server is not enabled. Add `vim.lsp.enable('mlir_analyzer')` to init.lua."
local MISSING = 'Cannot find the language server `%s`. Run `cargo install --path .` in a clone of '
  .. "mlir-analyzer, or name it: `vim.lsp.config('mlir_analyzer', { cmd = { '/path/to/it' } })`. "
  .. 'Then run `:MlirAnalyzer restart`.'

---@return vim.lsp.Config
function M.config()
  return assert(vim.lsp.config[M.NAME])
end

---@return boolean
function M.is_enabled()
  -- The first releases of 0.11 cannot tell.
  return not vim.lsp.is_enabled or vim.lsp.is_enabled(M.NAME)
end

---@return string? path
---@return string? problem
function M.program()
  local command = M.config().cmd
  if type(command) == 'table' then
    if vim.fn.executable(command[1]) == 1 then
      return vim.fn.exepath(command[1])
    end
    return nil, MISSING:format(command[1])
  end
  local path = programs.find({ 'mlir-analyzer' })
  return path, not path and MISSING:format('mlir-analyzer') or nil
end

---The default `cmd`. Neovim shows its error as a warning.
---@param dispatchers vim.lsp.rpc.Dispatchers
---@return vim.lsp.rpc.PublicClient
function M.start(dispatchers)
  local path, problem = M.program()
  if not path then
    error(problem, 0)
  end
  local config = M.config()
  return vim.lsp.rpc.start({ path }, dispatchers, { cwd = config.cmd_cwd, env = config.cmd_env })
end

---A file of no project, such as a dump or one of MLIR's includes, joins a running server.
---@param client vim.lsp.Client
---@param config vim.lsp.ClientConfig
---@return boolean
function M.can_serve(client, config)
  return client.name == config.name
    and not client:is_stopped()
    and (config.root_dir == nil or config.root_dir == client.root_dir)
end

---@return string? problem
local function obstacle()
  return not M.is_enabled() and NOT_ENABLED or select(2, M.program())
end

---@param buffer integer
---@return vim.lsp.Client?
function M.attached(buffer)
  return vim.lsp.get_clients({ name = M.NAME, bufnr = buffer })[1]
end

---The buffer's client, once it has started.
---@param buffer integer
---@return vim.lsp.Client?
---@return string? problem
local function client_of(buffer)
  if M.attached(buffer) then
    return M.attached(buffer)
  end
  local options = vim.bo[buffer]
  if options.buftype ~= '' or not vim.list_contains(M.config().filetypes, options.filetype) then
    return nil, 'this buffer is not an MLIR, PDLL or TableGen file.'
  end
  local problem = obstacle()
  if problem then
    return nil, problem
  end
  local function is_settled()
    local starting = vim.lsp.get_clients({ name = M.NAME, _uninitialized = true })
    return #starting == 0 or M.attached(buffer) ~= nil
  end
  vim.wait(START_MS, is_settled)
  return M.attached(buffer),
    'the server is not running. See `:MlirAnalyzer log`, then run `:MlirAnalyzer restart`.'
end

---Calls `on_result` with the answer, or reports the failure.
---@param buffer integer
---@param method string
---@param params table
---@param on_result fun(result: any)
function M.ask(buffer, method, params, on_result)
  local client, problem = client_of(buffer)
  if not client then
    return report.failure(assert(problem))
  end
  client:request(method, params, function(failure, result)
    if failure or result == nil then
      return report.failure(failure and failure.message or 'the server has no answer.')
    end
    on_result(result)
  end, buffer)
end

---Waits for the answer, for commands such as `:wq` that cannot go on without it.
---@param buffer integer
---@param method string
---@param params table
---@return any result
---@return string? problem
function M.ask_and_wait(buffer, method, params)
  local client, problem = client_of(buffer)
  if not client then
    return nil, problem
  end
  local answer ---@type { failure: lsp.ResponseError?, result: any }?
  local _, id = client:request(method, params, function(failure, result)
    answer = { failure = failure, result = result }
  end, buffer)
  vim.wait(ANSWER_MS, function()
    return answer ~= nil or id == nil or client:is_stopped()
  end, 10)
  if answer then
    return answer.result, answer.failure and answer.failure.message
  end
  if id then
    client:cancel_request(id)
  end
  return nil, 'the server did not answer.'
end

---Neovim names a document anew only after a write, but `:saveas a.mlirbc` needs it for the write.
---@param buffer integer
---@param client_id integer
function M.follow_renames(buffer, client_id)
  local group = vim.api.nvim_create_augroup('mlir_analyzer.renames', { clear = false })
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  for event, action in pairs({
    BufFilePre = vim.lsp.buf_detach_client,
    BufFilePost = vim.lsp.buf_attach_client,
  }) do
    vim.api.nvim_create_autocmd(event, {
      group = group,
      buffer = buffer,
      nested = true,
      callback = function()
        if vim.lsp.get_client_by_id(client_id) then
          action(buffer, client_id)
        end
      end,
    })
  end
end

function M.restart()
  local problem = obstacle()
  if problem then
    return report.failure(problem)
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = M.NAME, _uninitialized = true })) do
    local function is_gone()
      return vim.lsp.get_client_by_id(client.id) == nil
    end
    client:stop()
    if not vim.wait(STOP_MS, is_gone, 10) then
      client.rpc.terminate()
    end
  end
  vim.cmd.doautoall('nvim.lsp.enable FileType')
end

---Neovim keeps the standard error of all servers in one file.
function M.show_log()
  vim.cmd.sview({ vim.lsp.log.get_filename(), magic = { file = false, bar = false } })
  vim.cmd('$')
end

return M
