[
  (parentheses)
  (brackets)
  (angles)
  (dictionary)
  (resources)
] @indent.begin

((region) @indent.begin
  (#set! indent.from_parent 1))

([
  (operation)
  (alias_definition)
] @indent.begin
  (#set! indent.continuation 1))

[
  ")"
  "]"
  ">"
  "}"
  "#-}"
  (label)
] @indent.branch

; A label whose first character has just been typed.
((operator) @indent.branch
  (#eq? @indent.branch "^"))
