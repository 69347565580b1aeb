-- Runs one file of tests in this Neovim, in a copy of examples/.

local M = {}

M.PATIENCE_MS = 120 * 1000

local TESTS = vim.fs.dirname(debug.getinfo(1, 'S').source:sub(2))

---@type { name: string, body: function }[]
local cases = {}

---@type { text: string, level: integer? }[]
local notices = {}

function M.test(name, body)
  table.insert(cases, { name = name, body = body })
end

function M.equal(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(('expected %s\ngot %s'):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

function M.contains(text, part)
  if not text:find(part, 1, true) then
    error(('expected %q in\n%s'):format(part, text), 2)
  end
end

---Returns what `probe` gives, once that is true.
function M.eventually(what, probe)
  local found
  vim.wait(M.PATIENCE_MS, function()
    found = probe()
    return found and true or false
  end, 20)
  return found or error('gave up waiting for ' .. what, 2)
end

---Takes the next message to the user. One that no test takes is a failure.
function M.notice()
  return M.eventually('a message', function()
    return table.remove(notices, 1)
  end).text
end

function M.read_file(path)
  local file = assert(io.open(path, 'rb'))
  local bytes = file:read('*a')
  file:close()
  return bytes
end

function M.write_file(path, bytes)
  local file = assert(io.open(path, 'wb'))
  assert(file:write(bytes))
  file:close()
end

function M.run(command)
  local done = vim.system(command):wait()
  assert(done.code == 0, done.stderr)
  return done.stdout, done.stderr
end

---Starts another Neovim with the same set-up.
function M.other_neovim(arguments)
  local command = { vim.v.progpath, '--clean', '--headless', '-n', '-u', TESTS .. '/init.lua' }
  return vim.system(vim.list_extend(command, arguments)):wait(M.PATIENCE_MS)
end

function M.text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')
end

function M.set_text(text)
  vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(text, '\n'))
end

function M.type(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'tx', false)
end

---Puts the cursor on the first `part`.
function M.go_to(part)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search([[\C\V]] .. part, 'cW') > 0, part)
end

function M.client(name)
  return M.eventually('the server', function()
    return vim.lsp.get_clients({ name = name or 'mlir_analyzer', bufnr = 0 })[1]
  end)
end

---Edits a file, after writing `text` to it if that is given.
function M.open(path, text)
  if text then
    M.write_file(path, text)
  end
  vim.cmd.edit(path)
end

---Waits for a diagnostic in the current buffer.
function M.diagnostic(code)
  return M.eventually(code, function()
    return vim.iter(vim.diagnostic.get(0)):find(function(diagnostic)
      return diagnostic.code == code
    end)
  end)
end

---Runs `action`, and returns the text of the output that it opens.
function M.output_of(action)
  local before = vim.api.nvim_get_current_buf()
  action()
  M.eventually('output', function()
    return #notices > 0 or vim.api.nvim_get_current_buf() ~= before
  end)
  M.equal(notices, {})
  return M.text()
end

function M.command_output(arguments)
  return M.output_of(function()
    vim.cmd('MlirAnalyzer ' .. arguments)
  end)
end

---Runs `action` with environment variables changed.
function M.with_environment(variables, action)
  local before = vim.fn.environ()
  for name, value in pairs(variables) do
    vim.env[name] = value
  end
  local is_done, problem = pcall(action)
  for name in pairs(variables) do
    vim.env[name] = before[name]
  end
  assert(is_done, problem)
end

function M.stop_servers()
  for _, client in ipairs(vim.lsp.get_clients({ _uninitialized = true })) do
    M.eventually('the server to start', function()
      return client.initialized
    end)
    client:stop()
    M.eventually('the server to stop', function()
      return vim.lsp.get_client_by_id(client.id) == nil
    end)
  end
end

-- Neovim 0.12 fails if it has queued a refresh of lenses for a buffer that is then wiped.
local function close_buffers()
  local is_idle = false
  vim.schedule(function()
    is_idle = true
  end)
  M.eventually('queued events', function()
    return is_idle
  end)
  vim.cmd('silent! tabonly! | silent! only! | silent! %bwipeout!')
end

local function run_case(case)
  notices, vim.v.errmsg = {}, ''
  local has_passed, problem = xpcall(function()
    case.body()
    M.equal(notices, {})
    M.equal(vim.v.errmsg, '')
  end, debug.traceback)
  io.write(has_passed and 'ok    ' or 'FAIL  ', case.name, '\n')
  io.write(has_passed and '' or problem .. '\n')
  close_buffers()
  return has_passed
end

local function run_file()
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.notify = function(text, level)
    table.insert(notices, { text = text, level = level })
  end
  vim.o.report, vim.o.shortmess = 9999, 'aFW'
  vim.o.showmode = false
  vim.fn.chdir(vim.env.TEST_FOLDER)
  dofile(vim.env.TEST_FILE)
  local failures = vim.tbl_filter(function(case)
    return not run_case(case)
  end, cases)
  M.stop_servers()
  return #cases > 0 and #failures == 0
end

function M.main()
  io.stdout:setvbuf('no')
  io.write(('%s on Neovim %s\n'):format(vim.fs.basename(vim.env.TEST_FILE), vim.version()))
  local has_run, outcome = xpcall(run_file, debug.traceback)
  io.write(has_run and '' or outcome .. '\n')
  vim.cmd(has_run and outcome and 'qall!' or 'cquit')
end

return M
