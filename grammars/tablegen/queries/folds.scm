[
  (class)
  (def)
  (defm)
  (defset)
  (multiclass)
  (foreach)
  (if)
  (let)
  (declaration)
  (override)
  (block_comment)
] @fold
