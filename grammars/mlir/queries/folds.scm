[
  (operation)
  (block)
  (alias_definition)
  (resources)
] @fold
