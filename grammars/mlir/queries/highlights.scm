; Of two patterns that match one node, the later wins.

(comment) @comment

(op_name) @function.builtin

(symbol) @function

(value) @variable

(label
  (parentheses
    (value) @variable.parameter))

(block_name) @label

[
  (type_name)
  (type_alias)
] @type

(builtin_type
  (type_name) @type.builtin)

[
  (attribute_name)
  (attribute_alias)
] @attribute

(builtin_attribute
  (attribute_name) @attribute.builtin)

(key) @property

[
  (keyword)
  "loc"
] @keyword

; Here a word is a dimension of a map, or the case of an enum.
(builtin_attribute
  (angles
    (parentheses
      (keyword) @variable)))

(dialect_attribute
  (angles
    (keyword) @constant))

(angles
  (keyword) @property
  .
  "=")

(string) @string

[
  (integer)
  (dimensions)
] @number

(float) @number.float

(boolean) @boolean

[
  (operator)
  "="
  "->"
] @operator

[
  ","
  ":"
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

[
  "{-#"
  "#-}"
] @punctuation.special

((comment) @comment.divider
  (#match? @comment.divider "^// -----( *$|// IR Dump)"))

; The comments of a lit test. An editor that does not know these names shows plain comments.

((comment) @comment.check
  (#match? @comment.check "^//+ *([A-Z][-A-Z0-9_]+|CHECK[-A-Za-z0-9_]*)([{]LITERAL[}])?:")
  (#not-match? @comment.check "^//+ *(COM|FIXME|NB|NOTE|TODO|XXX):"))

((comment) @comment.run
  (#match? @comment.run "^//+ *(DEFINE|REDEFINE|REQUIRES|RUN|UNSUPPORTED|XFAIL):"))

((comment) @comment.expectation
  (#match? @comment.expectation "expected-(error|note|remark|warning)"))
