-- Shows what `mlir-pdll` makes of the buffer.

local report = require('mlir_analyzer.report')
local server = require('mlir_analyzer.server')

local M = {}

M.KINDS = { 'mlir', 'cpp', 'ast' }

---@param kind string? One of `KINDS`; the first by default.
function M.view_output(kind)
  kind = kind or M.KINDS[1]
  if vim.bo.filetype ~= 'pdll' then
    return report.failure('this buffer is not a PDLL file.')
  end
  local buffer = vim.api.nvim_get_current_buf()
  local params = { uri = vim.uri_from_bufnr(buffer), kind = kind }
  server.ask(buffer, 'pdll/viewOutput', params, function(result)
    report.output('pdll-' .. kind, kind == 'ast' and 'text' or kind, result.output)
  end)
end

return M
