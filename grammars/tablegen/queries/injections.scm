; A code block may hold prose or a format too, so only the fields of ODS that hold C++ are named.
(override
  name: (identifier) @_field
  value: (code) @injection.content
  (#match? @_field "^extra[A-Za-z]*(Declaration|Definition)$")
  (#offset! @injection.content 0 2 0 -2)
  (#set! injection.language "cpp"))
