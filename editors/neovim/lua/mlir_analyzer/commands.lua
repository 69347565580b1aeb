-- The subcommands of `:MlirAnalyzer`.

local buffer = require('mlir_analyzer.buffer')
local lenses = require('mlir_analyzer.lenses')
local parsers = require('mlir_analyzer.parsers')
local pdll = require('mlir_analyzer.pdll')
local report = require('mlir_analyzer.report')
local server = require('mlir_analyzer.server')
local status = require('mlir_analyzer.status')

local M = {}

local function build_parsers()
  local problem = parsers.build()
  if problem then
    return report.failure(problem)
  end
  if vim.iter(parsers.LANGUAGES):any(parsers.was_loaded) then
    return vim.notify('Built the parsers. Restart Neovim to use them.')
  end
  for _, open in ipairs(vim.api.nvim_list_bufs()) do
    if vim.list_contains(parsers.LANGUAGES, vim.bo[open].filetype) then
      vim.api.nvim_buf_call(open, buffer.use_parser)
    end
  end
  vim.notify('Built the parsers.')
end

---@type table<string, { run: fun(argument: string?), arguments: string[]? }>
local COMMANDS = {
  build = { run = build_parsers },
  diff = { run = lenses.diff_pass },
  log = { run = server.show_log },
  pdll = { run = pdll.view_output, arguments = pdll.KINDS },
  restart = { run = server.restart },
  run = { run = lenses.run_line },
  status = { run = status.show },
}

local NAMES = vim.fn.sort(vim.tbl_keys(COMMANDS))

---@param words string[]
function M.run(words)
  local name, argument = words[1], words[2]
  local command = COMMANDS[name]
  if not command then
    return report.failure(
      ('no command `%s`; there are %s.'):format(name, table.concat(NAMES, ', '))
    )
  end
  if #words > 2 or (argument and not vim.list_contains(command.arguments or {}, argument)) then
    local wanted = command.arguments and 'one of ' .. table.concat(command.arguments, ', ')
    return report.failure(('`%s` takes %s.'):format(name, wanted or 'no argument'))
  end
  command.run(argument)
end

---@param lead string The word so far.
---@param line string The command line, up to the cursor.
---@return string[]
function M.complete(lead, line)
  local name = line:match('Mlir%a*%s+(%S+)%s')
  local choices = name and (vim.tbl_get(COMMANDS, name, 'arguments') or {}) or NAMES
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices)
end

return M
