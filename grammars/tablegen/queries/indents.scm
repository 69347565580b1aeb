[
  (parameters)
  (instance)
  (list)
  (bits)
  (operation)
] @indent.begin

((dag) @indent.begin
  (#set! indent.head 1))

([
  (body)
  (block)
] @indent.begin
  (#set! indent.from_parent 1))

([
  (class)
  (def)
  (defm)
  (defvar)
  (multiclass)
  (foreach)
  (if)
  (let)
  (assert)
  (declaration)
  (override)
] @indent.begin
  (#set! indent.continuation 1))

[
  ")"
  "]"
  ">"
  "}"
  "else"
  (body)
  (block)
] @indent.branch

(preprocessor_directive) @indent.zero

[
  (code)
  (block_comment)
] @indent.auto
