/**
 * @file Structural MLIR grammar for tree-sitter
 * @license Apache-2.0 WITH LLVM-exception
 *
 * Each op brings its own syntax, so an op here is a name and then any tokens whose brackets
 * balance. The scanner guesses where the next one starts, and a wrong guess is never an error.
 */

/// <reference types="tree-sitter-cli/dsl" />
// @ts-check

const BARE_NAME = /[a-zA-Z_][a-zA-Z0-9_$.]*/;
const SUFFIX = /[0-9]+|[a-zA-Z_$.][a-zA-Z0-9_$.-]*[a-zA-Z0-9_$.]|[a-zA-Z_$.]/;
const STRING = /"([^"\\\n]|\\.)*"/;

export default grammar({
  name: 'mlir',

  externals: $ => [
    $._first_result,
    $._leading_op_name,
    $._label_name,
    $._defined_attribute,
    $._defined_type,
    $._region_start,
    // Never scanned. Where it is valid, only a new line can start the next op.
    $._within_statement,
  ],

  // MLIR takes a NUL for a space.
  extras: $ => [/[\s\x00]/, $.comment],

  inline: $ => [$._term, $._item, $._tail],

  rules: {
    source_file: $ => seq(
      repeat($._item),
      repeat(choice($.operation, $.alias_definition, $.resources)),
    ),

    alias_definition: $ => seq(
      field('name', choice(
        alias($._defined_attribute, $.attribute_alias),
        alias($._defined_type, $.type_alias),
      )),
      optional($._tail),
    ),

    resources: $ => seq('{-#', repeat($._item), '#-}'),

    operation: $ => seq(
      choice(
        field('name', alias($._leading_op_name, $.op_name)),
        seq($.results, '=', field('name', $.op_name)),
      ),
      optional($._tail),
    ),

    _tail: $ => repeat1(choice($._item, $._within_statement)),

    results: $ => seq(
      alias($._first_result, $.value),
      repeat(choice(seq(',', $.value), seq(':', $.integer))),
    ),

    region: $ => seq(
      alias($._region_start, '{'),
      repeat($._item),
      repeat($.operation),
      repeat($.block),
      '}',
    ),

    block: $ => seq($.label, repeat($._item), repeat($.operation)),

    label: $ => seq(
      field('name', alias($._label_name, $.block_name)),
      optional(field('arguments', $.parentheses)),
      ':',
    ),

    // Outside angle brackets, `>` closes nothing.
    _item: $ => choice($._term, ',', $.region, alias(choice('>', '>='), $.operator)),

    _term: $ => choice(
      $.value,
      $.symbol,
      $.block_name,
      $.builtin_type,
      $.dialect_type,
      $.type_alias,
      $.builtin_attribute,
      $.dialect_attribute,
      $.attribute_alias,
      $.location,
      $.dimensions,
      $.integer,
      $.float,
      $.string,
      $.boolean,
      $.keyword,
      alias(choice($._container_name, $._attribute_name, $._loc), $.keyword),
      $.parentheses,
      $.brackets,
      $.angles,
      $.dictionary,
      $.operator,
      ':',
      '=',
      '->',
    ),

    parentheses: $ => seq('(', repeat($._item), ')'),

    brackets: $ => seq('[', repeat($._item), ']'),

    angles: $ => seq('<', repeat(choice($._term, ',')), '>'),

    dictionary: $ => seq(
      '{',
      optional($.key),
      repeat(choice($._term, $.region, seq(',', optional($.key)))),
      '}',
    ),

    builtin_type: $ => choice(
      alias($._scalar_name, $.type_name),
      prec(1, seq(alias($._container_name, $.type_name), $.angles)),
    ),

    dialect_type: $ => choice(
      prec.right(seq(alias($._dialect_type_name, $.type_name), optional($.angles))),
      prec(1, seq(alias($.type_alias, $.type_name), $.angles)),
    ),

    builtin_attribute: $ => prec(1, seq(alias($._attribute_name, $.attribute_name), $.angles)),

    dialect_attribute: $ => choice(
      prec.right(seq(alias($._dialect_attribute_name, $.attribute_name), optional($.angles))),
      prec(1, seq(alias($.attribute_alias, $.attribute_name), $.angles)),
    ),

    location: $ => prec(1, seq(alias($._loc, 'loc'), $.parentheses)),

    // Of two tokens of one length, the earlier rule wins.
    key: _ => token(choice(BARE_NAME, STRING)),

    op_name: _ => token(choice(BARE_NAME, STRING)),

    _scalar_name: _ => /[su]?i[0-9]+|f(16|32|64|80|128)|bf16|tf32|f[468]E[0-9]M[0-9][A-Z0-9]*|index|none/,

    _container_name: _ => /tensor|memref|vector|complex|tuple/,

    _attribute_name: _ => /affine_map|affine_set|array|dense|dense_resource|sparse|strided/,

    _loc: _ => /loc/,

    boolean: _ => /true|false/,

    keyword: _ => BARE_NAME,

    value: _ => token(seq('%', SUFFIX, optional(/#[0-9]+/))),

    block_name: _ => token(seq('^', SUFFIX)),

    symbol: _ => token(seq('@', choice(BARE_NAME, STRING, /[0-9]+/))),

    type_alias: _ => /![a-zA-Z0-9_$]+/,

    _dialect_type_name: _ => /![a-zA-Z0-9_$]+\.[a-zA-Z0-9_$.]*/,

    attribute_alias: _ => /#[a-zA-Z0-9_$]+/,

    _dialect_attribute_name: _ => /#[a-zA-Z0-9_$]+\.[a-zA-Z0-9_$.]*/,

    dimensions: _ => /(([0-9]+|\?|\*|\[[0-9]+\])x)+/,

    integer: _ => /-?([0-9]+|0x[0-9a-fA-F]+)/,

    float: _ => /-?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?/,

    string: _ => STRING,

    comment: _ => /\/\/[^\r\n]*/,

    // Any other character too, since a dump may hold log text. The `<-` of OpenMP is no bracket.
    operator: _ => /::|==|<=|\.\.\.|<-[ \t]|[^\s\x00a-zA-Z0-9_()\[\]{}<>,:=]/,
  },
});
