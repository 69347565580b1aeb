/**
 * @file TableGen grammar for tree-sitter
 * @license Apache-2.0 WITH LLVM-exception
 */

/// <reference types="tree-sitter-cli/dsl" />
// @ts-check

/**
 * One or more of `rule`, with commas between.
 *
 * @param {RuleOrLiteral} rule
 * @returns {SeqRule}
 */
function commaSeparated(rule) {
  return seq(rule, repeat(seq(',', rule)));
}

/**
 * Operands joined by `#`. A `#` at the end pastes nothing.
 *
 * @param {RuleOrLiteral} operand
 * @returns {PrecRightRule}
 */
function pasted(operand) {
  return prec.right(seq(operand, repeat1(prec.right(seq('#', optional(operand))))));
}

export default grammar({
  name: 'tablegen',

  externals: $ => [$.block_comment, $.preprocessor_directive],

  extras: $ => [/\s/, $.line_comment, $.block_comment, $.preprocessor_directive],

  word: $ => $.identifier,

  // Every rule that is not inlined costs a node for each use.
  inline: $ => [
    $._statement,
    $._statements,
    $._record_body,
    $._type,
    $._value,
    $._operand,
    $._atom,
    $._piece,
    $._name,
    $._name_operand,
  ],

  rules: {
    source_file: $ => repeat($._statement),

    _statement: $ => choice(
      $.include,
      $.class,
      $.def,
      $.multiclass,
      $.defm,
      $.defset,
      $.deftype,
      $.defvar,
      $.foreach,
      $.if,
      $.let,
      $.assert,
      $.dump,
    ),

    _statements: $ => choice($.block, $._statement),

    block: $ => seq('{', repeat($._statement), '}'),

    include: $ => seq('include', field('path', $.string)),

    class: $ => seq(
      'class',
      field('name', $.identifier),
      optional($.parameters),
      optional($.parents),
      $._record_body,
    ),

    def: $ => seq('def', optional(field('name', $._name)), optional($.parents), $._record_body),

    multiclass: $ => seq(
      'multiclass',
      field('name', $.identifier),
      optional($.parameters),
      choice(seq(optional($.parents), $.block), seq($.parents, ';')),
    ),

    defm: $ => seq('defm', optional(field('name', $._name)), $.parents, ';'),

    defset: $ => seq(
      'defset',
      field('type', $._type),
      field('name', $.identifier),
      '=',
      field('body', $.block),
    ),

    deftype: $ => seq('deftype', field('name', $.identifier), '=', field('type', $._type), ';'),

    defvar: $ => seq('defvar', field('name', $.identifier), '=', field('value', $._value), ';'),

    foreach: $ => seq(
      'foreach',
      field('name', $.identifier),
      '=',
      field('sequence', $._piece),
      'in',
      field('body', $._statements),
    ),

    if: $ => prec.right(seq(
      'if',
      field('condition', $._value),
      'then',
      field('consequence', $._statements),
      optional(seq('else', field('alternative', $._statements))),
    )),

    let: $ => seq('let', commaSeparated($.binding), 'in', field('body', $._statements)),

    binding: $ => seq(
      field('name', $.identifier),
      optional(choice($.bit_ranges, alias($._angled_bit_ranges, $.bit_ranges))),
      '=',
      field('value', $._value),
    ),

    assert: $ => seq('assert', field('condition', $._value), ',', field('message', $._value), ';'),

    dump: $ => seq('dump', field('message', $._value), ';'),

    parameters: $ => seq('<', commaSeparated($.parameter), '>'),

    parameter: $ => seq(
      optional($.field_modifier),
      field('type', $._type),
      field('name', $.identifier),
      optional(seq('=', field('value', $._value))),
    ),

    parents: $ => seq(':', commaSeparated(choice($.identifier, $.instance))),

    _record_body: $ => choice(';', $.body),

    body: $ => seq(
      '{',
      repeat(choice($.declaration, $.override, $.defvar, $.assert, $.dump, $.include)),
      '}',
    ),

    declaration: $ => seq(
      optional($.field_modifier),
      field('type', $._type),
      field('name', $.identifier),
      optional(seq('=', field('value', $._value))),
      ';',
    ),

    field_modifier: _ => 'field',

    override: $ => seq(
      'let',
      field('name', $.identifier),
      optional($.bit_ranges),
      '=',
      field('value', $._value),
      ';',
    ),

    _type: $ => choice(
      $.primitive_type,
      $.bits_type,
      $.list_type,
      alias($.identifier, $.type_identifier),
    ),

    primitive_type: _ => choice('bit', 'code', 'dag', 'int', 'string'),

    bits_type: $ => seq('bits', '<', $.integer, '>'),

    list_type: $ => seq('list', '<', $._type, '>'),

    _value: $ => choice($._operand, $.paste),

    _operand: $ => choice($._atom, $.bits, $.member, $.subscript, $.bit_selection),

    _atom: $ => choice(
      $.integer,
      $.boolean,
      $.string,
      $.adjacent_strings,
      $.code,
      $.unset,
      $.identifier,
      $.list,
      $.dag,
      $.instance,
      $.operation,
    ),

    paste: $ => pasted($._operand),

    member: $ => seq($._operand, '.', field('name', $.identifier)),

    subscript: $ => seq($._operand, $.indices),

    bit_selection: $ => seq($._operand, $.bit_ranges),

    // The name of a record is a value in which `{` starts the body.
    _name: $ => choice($._name_operand, alias($._name_paste, $.paste)),

    _name_operand: $ => choice(
      $._atom,
      alias($._name_member, $.member),
      alias($._name_subscript, $.subscript),
    ),

    _name_paste: $ => pasted($._name_operand),

    _name_member: $ => seq($._name_operand, '.', field('name', $.identifier)),

    _name_subscript: $ => seq($._name_operand, $.indices),

    indices: $ => seq('[', commaSeparated($._piece), optional(','), ']'),

    bit_ranges: $ => seq('{', commaSeparated($._piece), '}'),

    _angled_bit_ranges: $ => seq('<', commaSeparated($._piece), '>'),

    _piece: $ => choice($._value, $.range),

    // In `3-0`, the hyphen is the sign of the second number.
    range: $ => seq($._value, choice(seq(choice('...', '-'), $._value), $.integer)),

    // After `foreach i =` the braces hold ranges instead of bits.
    bits: $ => seq('{', optional(seq(commaSeparated($._piece), optional(','))), '}'),

    list: $ => seq(
      '[',
      optional(seq(commaSeparated($._value), optional(','))),
      ']',
      optional($.type_argument),
    ),

    type_argument: $ => seq('<', $._type, '>'),

    dag: $ => seq(
      '(',
      $.dag_operator,
      optional(commaSeparated(choice($._value, $.variable, $.dag_argument))),
      ')',
    ),

    dag_operator: $ => prec.right(seq($._value, optional(seq(':', $.variable)))),

    dag_argument: $ => seq($._value, ':', $.variable),

    instance: $ => seq(
      field('class', $.identifier),
      '<',
      optional(commaSeparated(choice($._value, $.named_argument))),
      '>',
    ),

    named_argument: $ => seq(field('name', $.identifier), '=', field('value', $._value)),

    operation: $ => seq(
      $.operator,
      optional($.type_argument),
      '(',
      optional(seq(commaSeparated(choice($._value, $.case)), optional(','))),
      ')',
    ),

    case: $ => seq(field('condition', $._value), ':', field('value', $._value)),

    adjacent_strings: $ => prec.right(seq($.string, repeat1($.string))),

    boolean: _ => choice('true', 'false'),

    unset: _ => '?',

    string: _ => /"([^"\\\r\n]|\\[^\r\n])*"/,

    code: _ => /\[\{([^}]|\}+[^}\]])*\}+\]/,

    operator: _ => /![a-zA-Z]+/,

    variable: _ => /\$[a-zA-Z_][a-zA-Z_0-9]*/,

    // This comes first, so that `0x1f` is not a name.
    integer: _ => /[-+]?[0-9]+|0x[0-9a-fA-F]+|0b[01]+/,

    identifier: _ => /[0-9]*[a-zA-Z_][a-zA-Z_0-9]*/,

    line_comment: _ => /\/\/[^\r\n]*/,
  },
});
