local t = require('harness')

local function health()
  vim.cmd('silent checkhealth mlir_analyzer')
  return t.eventually('the report', function()
    return t.text():find('tablegen: ') and t.text()
  end)
end

t.test('checkhealth reports the server, the tools and the parsers', function()
  t.open('dot.mlir')
  t.client()
  local report = health()
  for _, part in ipairs({
    'OK mlir-analyzer ',
    'OK Running in',
    'OK mlir-opt at',
    'OK mlir-pdll at',
    'WARNING mlir: not built',
  }) do
    t.contains(report, part)
  end
end)

t.test('a missing server is explained, and none in the project is run', function()
  t.stop_servers()
  t.write_file('mlir-analyzer', '#!/bin/sh\n: >ran\n')
  vim.fn.setfperm('mlir-analyzer', 'rwx------')
  t.with_environment({ PATH = '.:' }, function()
    t.open('dot.mlir')
    t.contains(t.notice(), 'cargo install')
    for _, command in ipairs({ 'run', 'status', 'restart' }) do
      vim.cmd.MlirAnalyzer(command)
      t.contains(t.notice(), 'cargo install')
    end
    t.contains(health(), 'ERROR Cannot find the language server')
  end)
  t.equal(vim.fn.filereadable('ran'), 0)

  vim.cmd('tabclose | MlirAnalyzer restart')
  t.client()
end)

t.test('a server that exits at once is explained', function()
  t.stop_servers()
  vim.lsp.config('mlir_analyzer', { cmd = { 'mlir-analyzer', '--no-such-flag' } })
  t.open('dot.mlir')
  t.contains(t.notice(), 'exit code 2')
  vim.cmd('MlirAnalyzer run')
  t.contains(t.notice(), ':MlirAnalyzer log')
end)

t.test('a wrong `cmd` is explained', function()
  vim.lsp.config('mlir_analyzer', { cmd = { 'no-such-server' } })
  t.open('dot.mlir')
  t.contains(t.notice(), 'Cannot find the language server `no-such-server`')
end)

t.test('a server that is not enabled is explained', function()
  vim.lsp.enable('mlir_analyzer', false)
  t.open('dot.mlir')
  vim.cmd('MlirAnalyzer run')
  t.contains(t.notice(), "vim.lsp.enable('mlir_analyzer')")
end)
