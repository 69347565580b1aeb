-- An 'indentexpr' that follows a language's `indents` query, which Neovim itself does not read.
--
--   @indent.begin   The node's later lines go one level in from its first.
--                   They line up with what follows its bracket, or with `indent.head`, the next.
--                   With `indent.from_parent`, from its parent's first line instead.
--                   With `indent.continuation`, a line that is already further in stays there.
--   @indent.branch  A line that starts with this goes back out.
--   @indent.auto    Lines inside this are left alone.
--   @indent.zero    A line that starts with this is not indented.

local M = {}

local KEEP = -1
local CLOSERS = { ['('] = ')', ['['] = ']', ['{'] = '}', ['<'] = '>' }

---@alias Captures table<string, table<string, vim.treesitter.query.TSMetadata>> By name and node.

---@param query vim.treesitter.Query
---@param root TSNode
---@param first_row integer
---@param last_row integer
---@return Captures
local function captures_in(query, root, first_row, last_row)
  local captures = vim.defaulttable(function()
    return {}
  end)
  for id, node, metadata in query:iter_captures(root, 0, first_row, last_row + 1) do
    captures[query.captures[id]:gsub('^indent%.', '')][node:id()] = metadata
  end
  return captures
end

---@param root TSNode
---@param row integer
---@param pattern string Matches the character that is wanted.
---@return TSNode?
local function node_at(root, row, pattern)
  local column = vim.fn.getline(row + 1):find(pattern)
  return column and root:descendant_for_range(row, column - 1, row, column)
end

---The outermost node of a capture that starts where `token` does.
---@param token TSNode?
---@param captured table<string, any>
---@return TSNode?
local function starting_with(token, captured)
  local node, found = token, nil
  while token and node and select(3, node:start()) == select(3, token:start()) do
    found = captured[node:id()] and node or found
    node = node:parent()
  end
  return found
end

---Half-typed code leaves its brackets loose in an error node. This is the last one still open.
---@param broken TSNode
---@param row integer
---@return TSNode?
local function loose_bracket(broken, row)
  local open = {}
  for child in broken:iter_children() do
    if child:start() >= row then
      break
    elseif CLOSERS[child:type()] then
      table.insert(open, child)
    elseif #open > 0 and CLOSERS[open[#open]:type()] == child:type() then
      table.remove(open)
    end
  end
  return open[#open]
end

---@param node TSNode
---@param row integer
---@return boolean
local function is_open_at(node, row)
  local last = node:child(node:child_count() - 1)
  return node:start() < row and (node:end_() >= row or (last ~= nil and last:missing()))
end

---The column of what follows the node's opening bracket on the same line, to line up with.
---@param node TSNode
---@param has_head boolean
---@return integer?
local function first_item_column(node, has_head)
  local bracket = vim.iter(node:iter_children()):find(function(child)
    return CLOSERS[child:type()] ~= nil
  end)
  local item = bracket and bracket:next_sibling()
  if item and has_head then
    item = item:next_sibling()
  end
  if not item or item:extra() or item:missing() or item:start() ~= bracket:start() then
    return nil
  end
  local row, column = item:start()
  return vim.fn.strdisplaywidth(vim.fn.getline(row + 1):sub(1, column))
end

---@param container TSNode
---@param metadata vim.treesitter.query.TSMetadata
---@param line integer
---@param is_branch boolean
---@return integer
local function within(container, metadata, line, is_branch)
  local is_body = metadata['indent.from_parent'] ~= nil
  local anchor = is_body and container:parent() or container
  local outer = vim.fn.indent((anchor:type() == 'ERROR' and container or anchor):start() + 1)
  local inner = outer + vim.fn.shiftwidth()
  if is_branch then
    return outer
  elseif metadata['indent.continuation'] then
    return math.max(inner, vim.fn.indent(line))
  end
  local column = not is_body and first_item_column(container, metadata['indent.head'] ~= nil)
  if not column then
    return inner
  end
  -- Authors often hang a long list instead of lining it up.
  local is_placed = vim.fn.nextnonblank(line) == line and vim.fn.indent(line) > outer
  return is_placed and KEEP or column
end

---@param line integer From 1, in the current buffer.
---@return integer
function M.of_line(line)
  local parser = vim.treesitter.get_parser(0, nil, { error = false })
  local query = parser and vim.treesitter.query.get(parser:lang(), 'indents')
  if not parser or not query then
    return KEEP
  end
  local row, row_above = line - 1, vim.fn.prevnonblank(line - 1) - 1
  if row_above < 0 then
    return 0
  end
  local root = assert(parser:parse())[1]:root()
  local captures = captures_in(query, root, row_above, row)
  local first = node_at(root, row, '%S')
  if starting_with(first, captures.zero) then
    return 0
  end
  local branch = starting_with(first, captures.branch)

  -- A blank line may lie beyond the end of a node that is not closed, so start from the one above.
  local node = node_at(root, row_above, '%S%s*$')
  while node do
    local metadata = captures.begin[node:id()]
    local bracket = node:type() == 'ERROR' and loose_bracket(node, row)
    if bracket then
      return vim.fn.indent(bracket:start() + 1) + (branch and 0 or vim.fn.shiftwidth())
    elseif captures.auto[node:id()] and is_open_at(node, row) then
      return KEEP
    elseif metadata and is_open_at(node, row) then
      -- A label that is half typed still counts as part of the op above.
      local is_stray = branch and metadata['indent.continuation'] and branch:type() == 'operator'
      if not is_stray then
        return within(node, metadata, line, branch ~= nil)
      end
    end
    node = node:parent()
  end
  return 0
end

return M
