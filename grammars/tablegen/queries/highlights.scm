; Of two patterns that match one node, the later wins.

[
  (line_comment)
  (block_comment)
] @comment

(preprocessor_directive) @keyword.directive

(identifier) @variable

; By convention, the name of a record starts with a capital.
((identifier) @constant
  (#match? @constant "^[A-Z]"))

(def
  name: (identifier) @constant)

(defm
  name: (identifier) @constant)

(class
  name: (identifier) @type)

(multiclass
  name: (identifier) @type)

(deftype
  name: (identifier) @type)

(parents
  (identifier) @type)

(instance
  class: (identifier) @type)

(type_identifier) @type

[
  (primitive_type)
  "bits"
  "list"
] @type.builtin

(parameter
  name: (identifier) @variable.parameter)

(named_argument
  name: (identifier) @variable.parameter)

(variable) @variable.parameter

(declaration
  name: (identifier) @property)

(override
  name: (identifier) @property)

(binding
  name: (identifier) @property)

(member
  name: (identifier) @property)

(dag_operator
  (identifier) @function)

(operator) @function.builtin

((identifier) @variable.builtin
  (#eq? @variable.builtin "NAME"))

[
  "assert"
  "class"
  "def"
  "defm"
  "defset"
  "deftype"
  "defvar"
  "dump"
  "in"
  "let"
  "multiclass"
  (field_modifier)
] @keyword

"include" @keyword.import

"foreach" @keyword.repeat

[
  "if"
  "then"
  "else"
] @keyword.conditional

[
  (string)
  (code)
] @string

(integer) @number

(boolean) @boolean

(unset) @constant.builtin

[
  "#"
  "="
  "-"
  "..."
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

((line_comment) @comment.check
  (#match? @comment.check "^//+ *([A-Z][-A-Z0-9_]+|CHECK[-A-Za-z0-9_]*)([{]LITERAL[}])?:")
  (#not-match? @comment.check "^//+ *(COM|FIXME|NB|NOTE|TODO|XXX):"))

((line_comment) @comment.run
  (#match? @comment.run "^//+ *(DEFINE|REDEFINE|REQUIRES|RUN|UNSUPPORTED|XFAIL):"))

((line_comment) @comment.expectation
  (#match? @comment.expectation "expected-(error|note|remark|warning)"))
