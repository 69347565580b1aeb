-- Sets up a buffer in any of the three languages.

local parsers = require('mlir_analyzer.parsers')
local server = require('mlir_analyzer.server')

local M = {}

-- A tree takes many times the memory of its text, and folds need all of it parsed.
local MOST_BYTES_TO_PARSE = 4 * 1024 * 1024

---@param command string
local function undo_with(command)
  local earlier = vim.b.undo_ftplugin
  vim.b.undo_ftplugin = earlier and (earlier .. '\n' .. command) or command
end

local function set_comments()
  -- Neovim's own file for MLIR would otherwise replace what is to be undone.
  vim.b.did_ftplugin = 1
  vim.bo.commentstring = '// %s'
  vim.bo.comments = (vim.bo.filetype == 'tablegen' and 's1:/*,mb:*,ex:*/,' or '') .. ':///,://'
  undo_with('setlocal commentstring< comments<')
end

---Turns on highlighting, indentation and folds in the current buffer, if the parsers are built.
function M.use_parser()
  local bytes = vim.api.nvim_buf_get_offset(0, vim.api.nvim_buf_line_count(0))
  if bytes > MOST_BYTES_TO_PARSE or not parsers.activate(vim.bo.filetype) then
    return
  end
  vim.treesitter.start()
  vim.bo.indentexpr = "v:lua.require'mlir_analyzer.indent'.of_line(v:lnum)"
  vim.bo.indentkeys = '0{,0},0),0],0=^,!^F,o,O'
  undo_with('call v:lua.vim.treesitter.stop() | setlocal indentexpr< indentkeys<')
  local window = vim.wo[0][0]
  if window.foldmethod == 'manual' then
    window.foldlevel = 99
    window.foldexpr = 'v:lua.vim.treesitter.foldexpr()'
    window.foldmethod = 'expr'
    undo_with('setlocal foldmethod< foldexpr< foldlevel<')
  end
end

function M.set_up()
  set_comments()
  M.use_parser()
  -- Neovim only logs a `cmd` that it cannot run.
  local _, problem = server.program()
  if problem and server.is_enabled() and type(server.config().cmd) == 'table' then
    vim.notify_once(problem, vim.log.levels.WARN)
  end
end

return M
