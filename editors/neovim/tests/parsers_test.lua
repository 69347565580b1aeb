local t = require('harness')

vim.lsp.enable('mlir_analyzer', false)
vim.o.shiftwidth, vim.o.expandtab = 2, true

local SAMPLES = {
  mlir = [[
#map = affine_map<
  (d0) -> (d0)
>
func.func @f(%a: i32,
             %b: i32)
  -> i32 {
  // A comment.
  %r = "toy.loop"(%a) ({
  ^body(%i: i32):
    toy.use {
      first = 1,
      second = [
        2
      ]
    }
      to %i
    toy.yield
  }, {
  }) : (i32) -> i32
  return %r : i32
}]],
  td = [[
class Base<string name,
           int size>
  : Root<name> {
#ifdef WIDE
  let arguments = (ins
    F32:$a,
    F32:$b
  );
#endif
  list<int> sizes = [
    1
  ];
}
foreach i = [1, 2] in {
  if i then
    def A;
  else
    def B;
}]],
  pdll = [[
Constraint Small(a: Value,
                 b: Value);
Pattern Fold {
  let root = op<toy.add>(
    x: Value
  );
  rewrite root with {
    replace root
      with x;
  };
}]],
}

local function capture_at(part)
  t.go_to(part)
  vim.treesitter.get_parser():parse(true)
  local captures = vim.treesitter.get_captures_at_cursor()
  return captures[#captures]
end

local function fold_at(part)
  t.go_to(part)
  t.eventually('folds', function()
    return vim.fn.foldlevel('.') > 0
  end)
  local line = vim.fn.line('.')
  t.type('zRzc')
  return { vim.fn.foldclosed(line), vim.fn.foldclosedend(line) }
end

t.test('a compiler that fails is reported', function()
  t.with_environment({ CC = 'cc --no-such-flag' }, function()
    vim.cmd('MlirAnalyzer build')
  end)
  t.contains(t.notice(), '--no-such-flag')
end)

t.test('build makes the parsers, and open files use them', function()
  t.open('dot.mlir')
  t.equal(vim.b.ts_highlight, nil)
  vim.cmd('MlirAnalyzer build')
  t.equal(t.notice(), 'Built the parsers.')
  t.equal(vim.b.ts_highlight, true)
end)

t.test('MLIR is highlighted', function()
  t.open('dot.mlir')
  for part, capture in pairs({
    ['memref.dim'] = 'function.builtin',
    ['@dot'] = 'function',
    ['%zero'] = 'variable',
    ['!vector'] = 'type',
    ['f32'] = 'type.builtin',
    ['iter_args'] = 'keyword',
    ['0.0'] = 'number.float',
  }) do
    t.equal({ part, capture_at(part) }, { part, capture })
  end
end)

t.test('TableGen and PDLL are highlighted', function()
  t.open('audio/include/audio/Ops.td')
  t.equal(capture_at('#ifndef'), 'keyword.directive')
  t.equal(capture_at('Audio_Op'), 'type')
  t.equal(capture_at('summary'), 'property')
  t.open('a.pdll', SAMPLES.pdll)
  t.equal(capture_at('Fold'), 'function')
  t.equal(capture_at('rewrite'), 'keyword')
end)

t.test('the comments of a test stand out in each language', function()
  local comments = {
    ['RUN: tool %s'] = 'comment.run',
    ['CHECK-NEXT: a'] = 'comment.check',
    ['CHECK{LITERAL}: b'] = 'comment.check',
    ['GPU-DAG: c'] = 'comment.check',
    ['expected-error @below {{d}}'] = 'comment.expectation',
    ['TODO: e'] = 'comment',
    ['Plain: f'] = 'comment',
  }
  for extension in pairs(SAMPLES) do
    t.open('lit.' .. extension, '// ' .. table.concat(vim.tbl_keys(comments), '\n// '))
    for part, capture in pairs(comments) do
      t.equal({ part, capture_at(part) }, { part, capture })
    end
  end
end)

t.test('C++ in a code block is another language', function()
  for file, text in pairs({
    ['code.td'] = 'def A { let extraClassDeclaration = [{int a;}]; let description = [{b}]; }',
    ['code.pdll'] = 'Constraint A() [{int a;}];',
  }) do
    t.open(file, text)
    local parser = assert(vim.treesitter.get_parser())
    local query = assert(vim.treesitter.query.get(parser:lang(), 'injections'))
    local found = {}
    for id, node, metadata in query:iter_captures(parser:parse()[1]:root(), 0) do
      if query.captures[id] == 'injection.content' then
        local code = vim.treesitter.get_node_text(node, 0, { metadata = metadata[id] })
        table.insert(found, { metadata['injection.language'], code:match('int a;') })
      end
    end
    t.equal(found, { { 'cpp', 'int a;' } })
  end
end)

t.test('ops, blocks, records and patterns fold', function()
  t.open('fold.mlir', SAMPLES.mlir)
  t.equal(fold_at('return'), { 4, 21 })
  t.equal(fold_at('toy.yield'), { 9, 17 })
  t.open('fold.td', SAMPLES.td)
  t.equal(fold_at('#ifdef'), { 1, 13 })
  t.open('fold.pdll', SAMPLES.pdll)
  t.equal(fold_at('replace'), { 7, 10 })
end)

for extension, sample in vim.spairs(SAMPLES) do
  t.test('= indents a .' .. extension .. ' file', function()
    t.open('flat.' .. extension, (sample:gsub('\n +', '\n')))
    t.type('gg=G')
    t.equal(t.text(), sample)
  end)
end

t.test('lines are indented as they are typed', function()
  for extension, text in pairs({
    mlir = 'func.func @f() {\n  scf.if %c {\n    toy.a\n  }\n  cf.br ^b\n^b:\n  return\n}\ntoy.b',
    td = 'let a = 1 in {\n  def A {\n    int b = 2;\n  }\n}\ndef B;',
    pdll = 'Pattern {\n  rewrite a with {\n    erase a;\n  };\n}\nPattern',
  }) do
    t.open('typed.' .. extension)
    t.type('i' .. text:gsub('\n *', '<CR>') .. '<Esc>')
    t.equal(t.text(), text)
  end
end)

t.test('= keeps code blocks, and lines that continue further in', function()
  local text = 'def A\n    : B<1,\n      2> {\n  code c = [{\nint a;\n       int b;\n }];\n}'
  t.open('keep.td', text)
  t.type('gg=G')
  t.equal(t.text(), text)
end)

t.test('another file type undoes it all', function()
  t.open('dot.mlir')
  vim.bo.filetype = 'text'
  t.equal({ vim.bo.indentexpr, vim.wo.foldmethod, vim.b.ts_highlight }, { '', 'manual' })
end)

t.test('a very large file is not parsed', function()
  t.open('large.mlir', ('toy.nop\n'):rep(600000))
  t.equal({ vim.bo.filetype, vim.b.ts_highlight }, { 'mlir' })
end)

t.test('checkhealth tells a current parser from an old one', function()
  t.write_file(vim.fn.stdpath('data') .. '/mlir-analyzer/pdll.sha256', 'of another grammar')
  vim.cmd('silent checkhealth mlir_analyzer')
  t.eventually('the report', function()
    return t.text():find('tablegen: ')
  end)
  t.contains(t.text(), 'OK mlir: ')
  t.contains(t.text(), 'WARNING pdll: older than its grammar')
end)
