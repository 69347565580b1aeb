if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('mlir-analyzer needs Neovim 0.11 or later', vim.log.levels.ERROR)
  return
end

vim.filetype.add({ extension = { pdll = 'pdll', mlirbc = 'mlir' } })

for name, link in pairs({
  run = 'PreProc',
  check = 'SpecialComment',
  expectation = 'DiagnosticWarn',
  divider = 'Title',
}) do
  vim.api.nvim_set_hl(0, '@comment.' .. name, { link = link, default = true })
end

vim.api.nvim_create_user_command('MlirAnalyzer', function(command)
  require('mlir_analyzer.commands').run(command.fargs)
end, {
  nargs = '+',
  bar = true,
  desc = 'Run a command of mlir-analyzer',
  complete = function(lead, line, cursor)
    return require('mlir_analyzer.commands').complete(lead, line:sub(1, cursor))
  end,
})

local group = vim.api.nvim_create_augroup('mlir_analyzer', {})

for event, action in pairs({
  BufReadCmd = 'read',
  BufWriteCmd = 'write',
  FileWriteCmd = 'refuse_part',
  FileAppendCmd = 'refuse_part',
}) do
  vim.api.nvim_create_autocmd(event, {
    group = group,
    pattern = '*.mlirbc',
    -- Setting the file type has to start the server.
    nested = true,
    callback = function(args)
      require('mlir_analyzer.bytecode')[action](args.buf, args.match)
    end,
  })
end

vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  callback = function(args)
    local client = vim.lsp.get_client_by_id(args.data.client_id)
    if client and client.name == 'mlir_analyzer' then
      require('mlir_analyzer.lenses').show(args.buf)
      require('mlir_analyzer.server').follow_renames(args.buf, client.id)
    end
  end,
})

-- Before anything, such as a code block in Markdown, loads another parser of one of these names.
require('mlir_analyzer.parsers').add_to_runtime_path()
