local t = require('harness')

local TWICE = [[
func.func @twice(%x: i32) -> i32 {
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x : i32
  %c = arith.muli %a, %b : i32
  return %c : i32
}
]]
local TWO_RUNS = '// RUN: mlir-opt %s --cse\n// RUN: mlir-opt %s --mlir-print-op-generic\n' .. TWICE

local function open_dump()
  t.write_file('twice.mlir', TWICE)
  local passes = '--pass-pipeline=builtin.module(symbol-dce,cse,symbol-dce)'
  local _, dump = t.run({ 'mlir-opt-22', 'twice.mlir', passes, '--mlir-print-ir-after-all' })
  t.open('dump.mlir', dump)
end

local function run_lens()
  t.eventually('a lens', function()
    local is_new = vim.fn.has('nvim-0.12') == 1
    ---@diagnostic disable-next-line: param-type-mismatch
    return #vim.lsp.codelens.get(is_new and { bufnr = 0 } or vim.fn.bufnr()) > 0
  end)
  return t.output_of(vim.lsp.codelens.run)
end

t.test('run takes the only RUN line, and the unsaved text', function()
  t.open('dot.mlir')
  t.set_text((t.text():gsub('@dot', '@unsaved')))
  vim.cmd('$')
  t.contains(t.command_output('run'), 'func.func @unsaved(%arg0')
  t.equal({ vim.bo.filetype, vim.bo.buftype }, { 'mlir', 'nofile' })
  t.type('q')
  t.equal(vim.fn.winnr('$'), 1)
end)

t.test('run takes the RUN line under the cursor, or asks', function()
  t.open('runs.mlir', TWO_RUNS)
  t.contains(t.command_output('run'), 'arith.muli %0, %0')

  vim.cmd('wincmd p | $')
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.select = function(items, options, on_choice)
    t.contains(options.format_item(items[2]), '--mlir-print-op-generic')
    on_choice(items[2])
  end
  t.contains(t.command_output('run'), '"arith.muli"(%0, %1)')
  t.equal(vim.fn.winnr('$'), 2)
end)

t.test('the lens of a RUN line runs it', function()
  t.open('runs.mlir', TWO_RUNS)
  t.contains(run_lens(), 'arith.muli %0, %0')
end)

t.test('run says why it cannot', function()
  t.open('twice.mlir', TWICE)
  vim.cmd('MlirAnalyzer run')
  t.contains(t.notice(), 'no RUN line')
  t.open('audio/test/simplify.mlir')
  vim.cmd('MlirAnalyzer run')
  t.contains(t.notice(), 'audio-opt')
  t.open('audio/README.md')
  vim.cmd('MlirAnalyzer run')
  t.contains(t.notice(), 'not an MLIR')
end)

t.test('diff shows what the pass at the cursor changed', function()
  open_dump()
  t.go_to('arith.muli %0, %0')
  t.contains(t.command_output('diff'), '\n+    %1 = arith.muli %0, %0')
  t.equal(vim.bo.filetype, 'diff')

  vim.cmd('quit | $')
  vim.cmd('MlirAnalyzer diff')
  t.contains(t.notice(), 'changed nothing')
  vim.cmd('2')
  vim.cmd('MlirAnalyzer diff')
  t.contains(t.notice(), 'no earlier section')
  t.open('dot.mlir')
  vim.cmd('MlirAnalyzer diff')
  t.contains(t.notice(), 'not in a section')
end)

t.test('the lens of a pass shows its diff', function()
  open_dump()
  t.go_to('After CSE')
  t.contains(run_lens(), '\n-    %1 = arith.addi')
end)

t.test('pdll shows each kind of output, or what failed', function()
  t.open('erase.pdll', 'Pattern Drop => erase op<toy.nop>;\n')
  local parts = { [''] = 'pdl.pattern @Drop', cpp = 'struct Drop', ast = 'PatternDecl' }
  for kind, part in pairs(parts) do
    t.contains(t.command_output('pdll ' .. kind), part)
    vim.cmd.quit()
  end
  t.set_text('Pattern Drop => erase missing;')
  vim.cmd('MlirAnalyzer pdll')
  t.contains(t.notice(), 'missing')
end)
