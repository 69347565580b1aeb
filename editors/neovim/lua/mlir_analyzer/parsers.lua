-- Builds the tree-sitter parsers of the clone that holds this plugin. Their queries are installed
-- with them, so an update of the clone cannot leave one without the other.

local programs = require('mlir_analyzer.programs')

local M = {}

M.LANGUAGES = { 'mlir', 'pdll', 'tablegen' }

local THIS_FILE = assert(vim.uv.fs_realpath(debug.getinfo(1, 'S').source:sub(2)))
local GRAMMARS = vim.fs.normalize(THIS_FILE .. '/../../../../../grammars', { expand_env = false })

-- Not `site`, where nvim-treesitter keeps other grammars of the same names.
local INSTALLED = vim.fs.joinpath(vim.fn.stdpath('data') --[[@as string]], 'mlir-analyzer')

---@type table<string, true>
local loaded = {}

---@param language string
---@return string
function M.library(language)
  return vim.fs.joinpath(INSTALLED, 'parser', language .. '.so')
end

---@param language string
---@return string
local function stamp_file(language)
  return vim.fs.joinpath(INSTALLED, language .. '.sha256')
end

---@param language string
---@param folder string
---@param extension string
---@return string[]
local function sources(language, folder, extension)
  return vim.fn.sort(vim.fs.find(function(name)
    return vim.endswith(name, extension)
  end, { path = vim.fs.joinpath(GRAMMARS, language, folder), limit = math.huge }))
end

---@param language string
---@return string
local function stamp(language)
  local files =
    vim.list_extend(sources(language, 'src', '.c'), sources(language, 'queries', '.scm'))
  return vim.fn.sha256(vim.iter(files):map(vim.fn.readfile):flatten():join('\n'))
end

---@param language string
---@return boolean
function M.is_built(language)
  return vim.uv.fs_stat(stamp_file(language)) ~= nil
end

---@param language string
---@return boolean
function M.is_current(language)
  return M.is_built(language) and vim.fn.readfile(stamp_file(language))[1] == stamp(language)
end

---Neovim cannot replace a parser that it has loaded.
---@param language string
---@return boolean
function M.was_loaded(language)
  return loaded[language] == true
end

---@return string[]? command
function M.compiler()
  if vim.env.CC then
    return vim.split(vim.env.CC, '%s+', { trimempty = true })
  end
  local path = programs.find({ 'cc', 'gcc', 'clang' })
  return path and { path }
end

---@param compiler string[]
---@param language string
---@return string? problem
local function build_language(compiler, language)
  local files = sources(language, 'src', '.c')
  if #files == 0 then
    return ('%s has no grammar for %s. Use the plugin from a whole clone.'):format(
      GRAMMARS,
      language
    )
  end
  -- Writing over a library would crash any Neovim that has it loaded.
  local draft = vim.fs.joinpath(INSTALLED, ('%s.%d.tmp'):format(language, vim.uv.os_getpid()))
  local flags = { '-std=c11', '-O2', '-shared', '-fPIC', '-I', vim.fs.dirname(files[1]) }
  local command = vim.iter({ compiler, flags, files, '-o', draft }):flatten():totable()
  local queries = vim.fs.joinpath(INSTALLED, 'queries', language)
  vim.fn.mkdir(vim.fs.dirname(M.library(language)), 'p')
  local problem = select(2, programs.run(command))
    or select(2, vim.uv.fs_rename(draft, M.library(language)))
  if problem then
    return problem
  end
  vim.fs.rm(queries, { recursive = true, force = true })
  vim.fn.mkdir(queries, 'p')
  for _, query in ipairs(sources(language, 'queries', '.scm')) do
    assert(vim.uv.fs_copyfile(query, vim.fs.joinpath(queries, vim.fs.basename(query))))
  end
  vim.fn.writefile({ stamp(language) }, stamp_file(language))
end

---@return string? problem
function M.build()
  local compiler = M.compiler()
  if not compiler then
    return 'no C compiler was found. Install gcc or clang, or set CC.'
  end
  for _, language in ipairs(M.LANGUAGES) do
    local problem = build_language(compiler, language)
    if problem then
      return problem
    end
  end
end

---Puts what is built ahead of any other parsers and queries of the same names.
function M.add_to_runtime_path()
  local is_added = vim.list_contains(vim.opt.runtimepath:get(), INSTALLED)
  if not is_added and vim.uv.fs_stat(INSTALLED) then
    vim.opt.runtimepath:prepend(INSTALLED)
  end
end

---Loads a parser, and tells whether it can be used.
---@param language string
---@return boolean
function M.activate(language)
  if not M.is_built(language) then
    return false
  end
  M.add_to_runtime_path()
  local is_loaded, problem = pcall(vim.treesitter.query.get, language, 'highlights')
  if not is_loaded then
    local advice = 'Cannot use the %s parser. Run `:MlirAnalyzer build` and restart Neovim.\n%s'
    vim.notify_once(advice:format(language, problem), vim.log.levels.WARN)
    return false
  end
  loaded[language] = true
  return true
end

return M
