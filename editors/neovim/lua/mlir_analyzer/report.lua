-- Shows results and failures.

local M = {}

---@param message string
function M.failure(message)
  vim.notify('mlir-analyzer: ' .. vim.trim(message), vim.log.levels.ERROR)
end

---@param text string
---@return string[]
function M.lines(text)
  return vim.split((text:gsub('\r?\n$', '')), '\r?\n')
end

---Opens `text` in a split, or in place of the tab's previous output. `q` closes it.
---@param title string
---@param filetype string
---@param text string
function M.output(title, filetype, text)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, M.lines(text))
  vim.api.nvim_buf_set_name(buffer, ('mlir-analyzer://%d/%s'):format(buffer, title))
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].modifiable = false
  vim.keymap.set('n', 'q', '<C-w>q', { buffer = buffer, nowait = true })

  local previous = vim.fn.bufwinid(vim.t.mlir_analyzer_output or -1)
  if previous == -1 then
    vim.cmd.split()
  else
    vim.api.nvim_set_current_win(previous)
  end
  vim.api.nvim_set_current_buf(buffer)
  vim.t.mlir_analyzer_output = buffer
  vim.bo[buffer].filetype = filetype
end

return M
