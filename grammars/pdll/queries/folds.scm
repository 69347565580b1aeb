[
  (pattern)
  (callable)
  (inline_callable)
  (rewrite)
] @fold
