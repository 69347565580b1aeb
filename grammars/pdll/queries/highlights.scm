; Of two patterns that match one node, the later wins.

(comment) @comment

(identifier) @variable

(pattern
  name: (identifier) @function)

(callable
  name: (identifier) @function)

(inline_callable
  name: (identifier) @function)

(call
  value: (reference
    (identifier) @function.call))

(negation
  name: (identifier) @function.call)

(parameter
  name: (identifier) @variable.parameter)

(parameter
  ":"
  (identifier) @type)

(results
  (identifier) @type)

(constraint_list
  (identifier) @type)

(_
  constraints: (identifier) @type)

[
  "Attr"
  "Op"
  "Type"
  "TypeRange"
  "Value"
  "ValueRange"
] @type.builtin

(op_name
  (word) @function.builtin)

(attribute
  name: (word) @property)

(member
  name: (word) @property)

(element
  name: (identifier) @property)

(metadata
  name: (identifier) @attribute)

"_" @variable.builtin

[
  "Constraint"
  "Pattern"
  "Rewrite"
] @keyword.function

[
  "attr"
  "erase"
  "let"
  "op"
  "replace"
  "rewrite"
  "type"
  "with"
] @keyword

"not" @keyword.operator

"return" @keyword.return

"#include" @keyword.import

[
  (string)
  (code)
] @string

(integer) @number

[
  "="
  "=>"
  "->"
] @operator

[
  ","
  "."
  ":"
  ";"
] @punctuation.delimiter

[
  "("
  ")"
  "["
  "]"
  "{"
  "}"
  "<"
  ">"
] @punctuation.bracket

; The comments of a lit test. An editor that does not know these names shows plain comments.

((comment) @comment.check
  (#match? @comment.check "^//+ *([A-Z][-A-Z0-9_]+|CHECK[-A-Za-z0-9_]*)([{]LITERAL[}])?:")
  (#not-match? @comment.check "^//+ *(COM|FIXME|NB|NOTE|TODO|XXX):"))

((comment) @comment.run
  (#match? @comment.run "^//+ *(DEFINE|REDEFINE|REQUIRES|RUN|UNSUPPORTED|XFAIL):"))

((comment) @comment.expectation
  (#match? @comment.expectation "expected-(error|note|remark|warning)"))
