[
  (parameters)
  (arguments)
  (attributes)
  (constraint_list)
  (tuple)
] @indent.begin

((block) @indent.begin
  (#set! indent.from_parent 1))

([
  (pattern)
  (callable)
  (statement)
] @indent.begin
  (#set! indent.continuation 1))

[
  ")"
  "]"
  "}"
  (block)
] @indent.branch

(code) @indent.auto
