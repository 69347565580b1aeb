/**
 * @file PDLL grammar for tree-sitter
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
 * Any number of `rule` in parentheses.
 *
 * @param {RuleOrLiteral} rule
 * @returns {SeqRule}
 */
function parenthesized(rule) {
  return seq('(', optional(commaSeparated(rule)), ')');
}

export default grammar({
  name: 'pdll',

  // A word that is no keyword. ABI 14 has no reserved words, so the scanner tells them apart.
  externals: $ => [$.identifier],

  extras: $ => [/\s/, $.comment],

  word: $ => $.word,

  inline: $ => [$._name, $._text, $._signature, $._constraints],

  rules: {
    source_file: $ => repeat(choice($.include, $.pattern, $.callable)),

    include: $ => seq('#include', field('path', $._text)),

    pattern: $ => seq(
      'Pattern',
      optional(field('name', $.identifier)),
      optional(seq('with', commaSeparated($.metadata))),
      choice(field('body', $.block), seq(field('body', $.lambda), ';')),
    ),

    metadata: $ => seq(
      field('name', $.identifier),
      optional(seq('(', field('value', $.integer), ')')),
    ),

    callable: $ => seq(
      choice('Constraint', 'Rewrite'),
      field('name', $.identifier),
      $._signature,
      choice(field('body', $.block), seq(optional(field('body', choice($.lambda, $._text))), ';')),
    ),

    // Native code takes a semicolon of its own even here.
    inline_callable: $ => seq(
      choice('Constraint', 'Rewrite'),
      optional(field('name', $.identifier)),
      $._signature,
      choice(field('body', choice($.block, $.lambda)), seq(field('body', $._text), ';')),
    ),

    _signature: $ => seq($.parameters, optional($.results)),

    parameters: $ => parenthesized($.parameter),

    parameter: $ => seq(field('name', $._name), ':', $._constraint),

    results: $ => seq('->', choice($._result, seq('(', commaSeparated($._result), ')'))),

    _result: $ => choice($.parameter, $._constraint),

    block: $ => seq('{', repeat($.statement), '}'),

    statement: $ => seq($._action, ';'),

    lambda: $ => seq('=>', $._action),

    _action: $ => prec.right(choice($.let, $.erase, $.replace, $.rewrite, $.return, $._expression)),

    let: $ => prec.right(seq(
      'let',
      field('name', $._name),
      optional($._constraints),
      optional(seq('=', field('value', $._expression))),
    )),

    erase: $ => prec.right(seq('erase', field('root', $._expression))),

    replace: $ => prec.right(seq(
      'replace',
      field('root', $._expression),
      'with',
      field('value', $._expression),
    )),

    rewrite: $ => seq('rewrite', field('root', $._expression), 'with', field('body', $.block)),

    return: $ => prec.right(seq('return', field('value', $._expression))),

    _constraints: $ => seq(':', field('constraints', choice($._constraint, $.constraint_list))),

    constraint_list: $ => seq('[', commaSeparated($._constraint), ']'),

    _constraint: $ => choice($.core_constraint, $.inline_callable, $.identifier),

    core_constraint: $ => prec.right(choice(
      'Type',
      'TypeRange',
      seq('Op', optional(seq('<', optional(field('name', $.op_name)), '>'))),
      seq(choice('Attr', 'Value', 'ValueRange'), optional(seq('<', field('type', $._expression), '>'))),
    )),

    _expression: $ => prec.right(choice($.wildcard, $._operand)),

    _operand: $ => choice(
      $.reference,
      $.variable,
      $.operation,
      $.literal,
      $.tuple,
      $.member,
      $.call,
      $.negation,
      $.inline_callable,
    ),

    reference: $ => prec.right($._name),

    variable: $ => prec.right(seq(field('name', $._name), $._constraints)),

    wildcard: $ => seq(field('name', '_'), $._constraints),

    operation: $ => prec.right(seq(
      'op',
      '<',
      optional(field('name', $.op_name)),
      '>',
      optional(field('operands', $.arguments)),
      optional(field('attributes', $.attributes)),
      optional(seq('->', field('types', $.arguments))),
    )),

    op_name: $ => seq($.word, '.', $.word, repeat(choice('.', $.word))),

    attributes: $ => seq('{', commaSeparated($.attribute), '}'),

    attribute: $ => seq(
      field('name', choice($.word, $._text)),
      optional(seq('=', field('value', $._expression))),
    ),

    literal: $ => seq(choice('attr', 'type'), '<', field('value', $._text), '>'),

    tuple: $ => parenthesized($.element),

    element: $ => seq(optional(seq(field('name', $._name), '=')), field('value', $._expression)),

    member: $ => seq(field('value', $._operand), '.', field('name', choice($.word, $.integer))),

    call: $ => seq(field('value', $._operand), $.arguments),

    negation: $ => seq('not', field('name', $.identifier), $.arguments),

    arguments: $ => parenthesized($._expression),

    _name: $ => choice($.identifier, alias(choice('attr', 'op', 'type'), $.identifier)),

    _text: $ => choice($.string, $.code),

    word: _ => /[A-Za-z][A-Za-z0-9_]*|_[A-Za-z0-9_]+/,

    integer: _ => /[0-9]+/,

    string: _ => /"([^"\\\n]|\\.)*"/,

    code: _ => /\[\{([^}]|\}+[^}\]])*\}+\]/,

    comment: _ => /\/\/[^\r\n]*/,
  },
});
