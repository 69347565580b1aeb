-- The whole of a user's set-up, and the way to the tests' harness.
local tests = vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2)))
package.path = tests .. '/?.lua;' .. package.path
vim.opt.runtimepath:prepend(vim.fs.dirname(tests))
vim.lsp.enable('mlir_analyzer')
