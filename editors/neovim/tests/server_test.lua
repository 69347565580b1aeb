local t = require('harness')

t.test('each language has its file type and comments', function()
  for extension, filetype in pairs({ mlir = 'mlir', td = 'tablegen', pdll = 'pdll' }) do
    t.open('a.' .. extension, 'word\n')
    t.equal(vim.bo.filetype, filetype)
    t.client()
    t.type('gcc')
    t.equal(t.text(), '// word')
  end
end)

t.test('a mistake is a diagnostic', function()
  t.open('mistakes.mlir')
  local found = t.diagnostic('undefined-value')
  t.equal({ found.lnum, found.col }, { 4, 20 })
  t.contains(found.message, 'did you mean `%lhs`?')
end)

t.test('K describes an op of the project', function()
  t.open('audio/test/simplify.mlir')
  t.client()
  t.go_to('audio.reverse')
  t.type('K')
  local float = t.eventually('a hover', function()
    return vim.b.lsp_floating_preview
  end)
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(float), 0, -1, true)
  t.contains(table.concat(lines), 'Plays a stream backwards')
end)

t.test('a half-typed op is completed', function()
  t.open('audio/test/simplify.mlir')
  local client = t.client()
  t.go_to('%again =')
  t.type('O%new = audio.rev <Esc>')
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  -- Given 0 for the buffer, Neovim would ask before it has sent the edit.
  local buffer = vim.api.nvim_get_current_buf()
  local response = client:request_sync('textDocument/completion', params, t.PATIENCE_MS, buffer)
  local answer = assert(response.result, vim.inspect(response))
  assert(vim.iter(answer.items or answer):any(function(item)
    return vim.endswith(item.label, 'reverse')
  end))
end)

for file, jump in pairs({
  ['audio/test/simplify.mlir'] = { 'audio.reverse', 'audio/Ops.td', 'def Audio_ReverseOp' },
  ['dot.mlir'] = { 'arith.mulf', 'IR/ArithOps.td', 'def Arith_MulFOp' },
}) do
  local op, target, line = unpack(jump)
  t.test(op .. ' leads to its .td, in the same server', function()
    t.open(file)
    local client = t.client()
    t.go_to(op)
    t.contains(t.output_of(vim.lsp.buf.definition), line)
    t.contains(vim.api.nvim_buf_get_name(0), target)
    t.contains(vim.api.nvim_get_current_line(), line)
    t.equal(t.client().root_dir, client.root_dir)
  end)
end

t.test('an unsaved edit of a .td file reaches a .mlir file', function()
  t.open('audio/include/audio/Ops.td')
  t.client()
  t.set_text((t.text():gsub('"reverse"', '"rewind"')))
  t.open('audio/test/simplify.mlir')
  t.contains(t.diagnostic('unknown-op').message, 'audio.reverse')
end)

t.test('restart starts a new server, with the settings as they now are', function()
  t.open('mistakes.mlir')
  local old = t.client()
  t.equal(t.diagnostic('undefined-value').severity, vim.diagnostic.severity.ERROR)
  local settings = { severity = { ['undefined-value'] = 'hint' } }
  vim.lsp.config('mlir_analyzer', { settings = { ['mlir-analyzer'] = settings } })
  vim.cmd('MlirAnalyzer restart')
  assert(old:is_stopped() and t.client().id ~= old.id)
  t.eventually('a hint', function()
    return t.diagnostic('undefined-value').severity == vim.diagnostic.severity.HINT
  end)
end)

t.test('status is that of the file, under the settings', function()
  t.open('audio/test/simplify.mlir')
  t.client()
  t.contains(t.command_output('status'), 'include/audio/Ops.td')

  vim.cmd('quit | bwipeout | edit dot.mlir')
  t.client()
  vim.fn.mkdir('extra')
  local settings = { mlir = 'bundled', include = { 'extra' } }
  vim.lsp.config('mlir_analyzer', { settings = { ['mlir-analyzer'] = settings } })
  vim.cmd('MlirAnalyzer restart')
  t.client()
  local status = t.command_output('status')
  assert(not status:find('newest installed'), status)
  t.contains(status, 'extra')
end)

t.test('log shows what the server wrote to standard error', function()
  t.stop_servers()
  vim.lsp.config('mlir_analyzer', { cmd = { 'mlir-analyzer', '--log=verbose' } })
  t.open('mistakes.mlir')
  t.eventually('the log', function()
    local log = vim.lsp.log.get_filename()
    return vim.uv.fs_stat(log) and t.read_file(log):find('mistakes.mlir', 1, true)
  end)
  t.contains(t.command_output('log'), 'mistakes.mlir')
end)

t.test('subcommands are completed, and a wrong one is explained', function()
  t.equal(vim.fn.getcompletion('MlirAnalyzer r', 'cmdline'), { 'restart', 'run' })
  t.equal(vim.fn.getcompletion('MlirAnalyzer pdll c', 'cmdline'), { 'cpp' })
  vim.cmd('MlirAnalyzer walk')
  t.contains(t.notice(), 'build, diff, log, pdll, restart, run, status')
  vim.cmd('MlirAnalyzer pdll rust')
  t.contains(t.notice(), 'one of mlir, cpp, ast')
end)
