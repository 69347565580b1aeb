-- Finds programs without looking in the open project.

local M = {}

local IS_WINDOWS = vim.fn.has('win32') == 1

---The first of `names` on PATH. A relative folder there would lead into whatever project is open.
---@param names string[]
---@return string? path
function M.find(names)
  local folders = vim.split(vim.env.PATH or '', IS_WINDOWS and ';' or ':', { plain = true })
  for _, name in ipairs(names) do
    for _, folder in ipairs(folders) do
      local path = vim.fs.joinpath(folder, name)
      if folder ~= '' and vim.fn.isabsolutepath(folder) == 1 and vim.fn.executable(path) == 1 then
        return vim.fn.exepath(path)
      end
    end
  end
end

---Runs a program to its end.
---@param command string[]
---@return string? output
---@return string? problem
function M.run(command)
  local is_started, process = pcall(vim.system, command, { text = true })
  if not is_started then
    return nil, tostring(process)
  end
  local done = process:wait()
  if done.code ~= 0 or done.signal ~= 0 then
    return nil, ('`%s` failed.\n%s'):format(table.concat(command, ' '), done.stderr)
  end
  return done.stdout
end

return M
