-- Opens a .mlirbc file as text, and saves text as one. A failure changes neither file nor buffer.

local report = require('mlir_analyzer.report')
local server = require('mlir_analyzer.server')

local M = {}

---What tells that a file has changed. Neovim keeps none for a buffer that it did not read itself.
---@param path string
---@return string?
local function stamp(path)
  local stat = vim.uv.fs_stat(path)
  return stat and ('%d %d %d'):format(stat.size, stat.mtime.sec, stat.mtime.nsec)
end

---@param buffer integer
---@param text string
local function fill(buffer, text)
  local options = vim.bo[buffer]
  local undolevels = options.undolevels
  -- Undo must not lead back to an empty buffer.
  options.undolevels = -1
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, report.lines(text))
  options.undolevels = undolevels
  options.modified = false
end

---@param buffer integer
---@param path string
function M.read(buffer, path)
  local options, state = vim.bo[buffer], vim.b[buffer]
  if state.mlir_analyzer_unread then
    options.modifiable, options.readonly = true, false
  end
  state.mlir_analyzer_stamp = stamp(path)
  state.mlir_analyzer_unread = state.mlir_analyzer_stamp ~= nil
  options.filetype = 'mlir'
  if not state.mlir_analyzer_unread then
    return
  end
  local params = { uri = vim.uri_from_fname(path) }
  local result, problem = server.ask_and_wait(buffer, 'mlir/convertFromBytecode', params)
  if not result then
    options.modifiable, options.readonly = false, true
    return report.failure(('cannot read %s: %s'):format(path, problem))
  end
  fill(buffer, result.output)
  state.mlir_analyzer_unread = false
  -- Whether to parse it depends on its size, which was not known before.
  options.filetype = 'mlir'
end

---Writes beside the file and renames, so that a full disk cannot leave half of it.
---@param path string
---@param bytes string
---@return string? problem
local function replace_file(path, bytes)
  local target = vim.uv.fs_realpath(path) or path
  local old = vim.uv.fs_stat(target)
  local draft = ('%s.%d.tmp'):format(target, vim.uv.os_getpid())
  local file, problem = io.open(draft, 'wb')
  if not file then
    return problem
  end
  if old then
    vim.uv.fs_chmod(draft, old.mode)
  end
  local _, write_problem = file:write(bytes)
  local _, close_problem = file:close()
  problem = write_problem or close_problem or select(2, vim.uv.fs_rename(draft, target))
  if problem then
    os.remove(draft)
  end
  return problem
end

---@param buffer integer
---@param path string
---@param is_own_file boolean
---@return string? problem
local function save(buffer, path, is_own_file)
  local state = vim.b[buffer]
  if state.mlir_analyzer_unread then
    return 'the bytecode was never read, so this buffer does not hold it.'
  end
  if vim.bo[buffer].filetype ~= 'mlir' then
    return 'only MLIR can be saved as bytecode.'
  end
  local now = stamp(path)
  if is_own_file and now and now ~= state.mlir_analyzer_stamp and vim.v.cmdbang == 0 then
    return 'it has changed since it was read. Add ! to overwrite it.'
  end
  local params = { uri = vim.uri_from_bufnr(buffer) }
  local result, problem = server.ask_and_wait(buffer, 'mlir/convertToBytecode', params)
  if not result then
    return problem or 'the server has no answer.'
  end
  if result.output == '' then
    return '`mlir-opt` printed nothing.'
  end
  return replace_file(path, vim.base64.decode(result.output))
end

---@param buffer integer
---@param path string
function M.write(buffer, path)
  local is_own_file = vim.fs.normalize(path) == vim.fs.normalize(vim.api.nvim_buf_get_name(buffer))
  local problem = save(buffer, path, is_own_file)
  if problem then
    return report.failure(('%s was not written: %s'):format(path, problem))
  end
  if is_own_file then
    vim.b[buffer].mlir_analyzer_stamp = stamp(path)
    vim.bo[buffer].modified = false
  end
end

---For `:1,2write` and `:write >>`, which would put text in the file.
---@param path string
function M.refuse_part(_, path)
  report.failure(('%s was not written: bytecode can only be written whole.'):format(path))
end

return M
