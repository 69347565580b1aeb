-- Runs a RUN line or diffs a pass, from a code lens or from the cursor.

local report = require('mlir_analyzer.report')
local server = require('mlir_analyzer.server')

local M = {}

M.RUN_LINE = 'mlir-analyzer.runLine'
M.PASS_DIFF = 'mlir-analyzer.passDiff'

---@param buffer integer
---@param name string
---@param spot table `{ uri, position }`
local function show_output(buffer, name, spot)
  local quiet_spot = vim.tbl_extend('force', spot, { quiet = true })
  local params = { command = name, arguments = { quiet_spot } }
  server.ask(buffer, 'workspace/executeCommand', params, function(result)
    if name == M.RUN_LINE then
      report.output('run', 'mlir', result.output)
    elseif result.output == '' then
      vim.notify('This pass changed nothing.')
    else
      report.output('diff', 'diff', result.output)
    end
  end)
end

---@param command lsp.Command
---@param context { bufnr: integer }
function M.execute(command, context)
  show_output(context.bufnr, command.command, command.arguments[1] --[[@as table]])
end

---Runs the RUN line under the cursor, or the only one, or the one that the user picks.
function M.run_line()
  local buffer, row = vim.api.nvim_get_current_buf(), vim.fn.line('.') - 1
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }

  ---@param lens lsp.CodeLens?
  local function run(lens)
    if lens then
      M.execute(lens.command, { bufnr = buffer })
    end
  end

  ---@param lens lsp.CodeLens
  local function first_line(lens)
    return vim.fn.getbufoneline(buffer, lens.range.start.line + 1)
  end

  server.ask(buffer, 'textDocument/codeLens', params, function(lenses)
    local runs = vim.tbl_filter(function(lens)
      return lens.command.command == M.RUN_LINE
    end, lenses)
    local under_cursor = vim.iter(runs):find(function(lens)
      return lens.range.start.line <= row and row <= lens.range['end'].line
    end)
    if #runs == 0 then
      report.failure('no RUN line here starts with a `*-opt` tool that can be run.')
    elseif under_cursor or #runs == 1 then
      run(under_cursor or runs[1])
    else
      vim.ui.select(runs, { prompt = 'RUN line', format_item = first_line }, run)
    end
  end)
end

---Diffs the section of a dump that holds the cursor.
function M.diff_pass()
  local header = vim.fn.search([[\C^// -----// IR Dump]], 'bcnW')
  if header == 0 then
    return report.failure('the cursor is not in a section of a pass dump.')
  end
  local position = { line = header - 1, character = 0 }
  local buffer = vim.api.nvim_get_current_buf()
  show_output(buffer, M.PASS_DIFF, { uri = vim.uri_from_bufnr(buffer), position = position })
end

---Neovim shows no lens unless asked to.
---@param buffer integer
function M.show(buffer)
  if vim.g.mlir_analyzer_lenses == false or vim.bo[buffer].filetype ~= 'mlir' then
    return
  end
  if vim.fn.has('nvim-0.12') == 1 then
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  local function refresh()
    if server.attached(buffer) then
      ---@diagnostic disable-next-line: deprecated
      vim.lsp.codelens.refresh({ bufnr = buffer })
    end
  end
  local group = vim.api.nvim_create_augroup('mlir_analyzer.lenses', { clear = false })
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_create_autocmd(
    { 'TextChanged', 'InsertLeave' },
    { group = group, buffer = buffer, callback = refresh }
  )
  vim.schedule(refresh)
end

return M
