-- A configuration for LLVM's three servers works with links of their names.

local t = require('harness')

vim.lsp.enable('mlir_analyzer', false)

-- Outside the project, so that only the flags lead to them.
local outside = vim.fs.dirname(vim.fn.getcwd())
for _, name in ipairs({ 'extra', 'listed' }) do
  vim.fn.mkdir(('%s/%s'):format(outside, name))
  t.write_file(('%s/%s/%s.td'):format(outside, name, name), ('class %s;\n'):format(name))
end

local function open_with(name, flags, file, text)
  local link = vim.fs.joinpath(outside, name)
  assert(vim.uv.fs_symlink(vim.fn.exepath('mlir-analyzer'), link))
  local entry = '--- !FileInfo:\n  filepath: "%s"\n  includes: "%s/listed"\n'
  t.write_file(outside .. '/commands.yml', entry:format(vim.fs.abspath(file), outside))
  t.open(file, text)
  vim.lsp.start({ name = name, cmd = { link, '--log=error', '--pretty', unpack(flags) } })
  return t.client(name)
end

t.test('mlir-lsp-server', function()
  open_with('mlir-lsp-server', {}, 'mistakes.mlir')
  t.diagnostic('undefined-value')
end)

for name, case in pairs({
  ['tblgen-lsp-server'] = { 'tablegen', 'a.td', 'include' },
  ['mlir-pdll-lsp-server'] = { 'pdll', 'a.pdll', '#include' },
}) do
  local language, file, keyword = unpack(case)
  t.test(name, function()
    local flags = {
      ('--%s-extra-dir=%s/extra'):format(language, outside),
      ('--%s-compilation-database=%s/commands.yml'):format(language, outside),
    }
    local text = ('%s "extra.td"\n%s "listed.td"\n'):format(keyword, keyword)
    local client = open_with(name, flags, file, text)
    local params = { textDocument = vim.lsp.util.make_text_document_params() }
    local links = client:request_sync('textDocument/documentLink', params, t.PATIENCE_MS, 0).result
    t.equal(#links, 2)
    t.equal(vim.uri_to_fname(links[1].target), outside .. '/extra/extra.td')
    t.equal(vim.uri_to_fname(links[2].target), outside .. '/listed/listed.td')
  end)
end
