// The tokens that take a look at what follows them: those that start an op, a block or an alias
// definition, and the `{` of a region.

#include <string.h>

#include "tree_sitter/parser.h"

enum TokenType {
  FIRST_RESULT,
  LEADING_OP_NAME,
  LABEL_NAME,
  DEFINED_ATTRIBUTE,
  DEFINED_TYPE,
  REGION_START,
  WITHIN_STATEMENT,
};

// Ops that are written without their dialect. Any other plain word at the start of a line, such
// as `outs` or `into`, continues the op above.
static const char *const SHORT_OP_NAMES[] = {
    "apply_native_constraint", "apply_native_rewrite", "call", "call_indirect", "erase", "module",
    "replace", "return", "rewrite", "unrealized_conversion_cast", "yield", NULL,
};

// These tell the region `{ scf.yield }` from the dictionary `{ llvm.noalias }`.
static const char *const TERMINATORS[] = {"return", "terminator", "unreachable", "yield", NULL};

typedef struct {
  // What follows the last dot, cut to a length that no listed name has.
  char last_part[32];
  bool has_dialect;
} Name;

static bool is_digit(int32_t c) { return c >= '0' && c <= '9'; }

static bool starts_name(int32_t c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool continues_name(int32_t c) {
  return starts_name(c) || is_digit(c) || c == '$' || c == '.';
}

static bool is_space(int32_t c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static bool is_listed(const char *const *list, const Name *name) {
  for (; *list; list++) {
    if (strcmp(*list, name->last_part) == 0) return true;
  }
  return false;
}

static void advance(TSLexer *lexer) { lexer->advance(lexer, false); }

static bool eat(TSLexer *lexer, int32_t c) {
  if (lexer->lookahead != c) return false;
  advance(lexer);
  return true;
}

static void pass_line(TSLexer *lexer) {
  while (lexer->lookahead != '\n' && !lexer->eof(lexer)) advance(lexer);
}

// Passes spaces and comments, and tells whether a line ended among them.
static bool pass_gap(TSLexer *lexer) {
  bool has_line_break = false;
  for (;;) {
    if (lexer->lookahead == '/') pass_line(lexer);
    if (!is_space(lexer->lookahead)) return has_line_break;
    has_line_break |= lexer->lookahead == '\n';
    advance(lexer);
  }
}

static bool eat_after_gap(TSLexer *lexer, int32_t c) {
  pass_gap(lexer);
  return eat(lexer, c);
}

static bool eat_string(TSLexer *lexer) {
  if (!eat(lexer, '"')) return false;
  while (!eat(lexer, '"')) {
    eat(lexer, '\\');
    if (lexer->lookahead == '\n' || lexer->eof(lexer)) return false;
    advance(lexer);
  }
  return true;
}

// A name after `%`, `^`, `#` or `!`.
static bool eat_suffix(TSLexer *lexer) {
  if (!continues_name(lexer->lookahead)) return false;
  while (continues_name(lexer->lookahead) || lexer->lookahead == '-') advance(lexer);
  return true;
}

static Name eat_name(TSLexer *lexer) {
  Name name = {{0}, false};
  for (size_t length = 0; continues_name(lexer->lookahead); advance(lexer)) {
    if (lexer->lookahead == '.') {
      name.has_dialect = true;
      length = 0;
    } else if (length < sizeof name.last_part - 1) {
      name.last_part[length++] = (char)lexer->lookahead;
    }
    name.last_part[length] = '\0';
  }
  return name;
}

// After one value: the rest of `%a, %b:2 = name`. A loop's `%i = 0` or `%i = %a` is not that.
static bool ends_results(TSLexer *lexer) {
  for (;;) {
    if (eat_after_gap(lexer, ':')) {
      pass_gap(lexer);
      if (!is_digit(lexer->lookahead)) return false;
      while (is_digit(lexer->lookahead)) advance(lexer);
    }
    if (!eat_after_gap(lexer, ',')) break;
    if (!eat_after_gap(lexer, '%') || !eat_suffix(lexer)) return false;
  }
  if (!eat(lexer, '=')) return false;
  pass_gap(lexer);
  return starts_name(lexer->lookahead) || eat_string(lexer);
}

// After a block's name: its arguments and a colon, which a successor lacks.
static bool ends_label(TSLexer *lexer) {
  for (unsigned depth = eat_after_gap(lexer, '('); depth > 0;) {
    pass_gap(lexer);
    if (lexer->eof(lexer) || lexer->lookahead == '^') return false;
    if (lexer->lookahead == '"') {
      eat_string(lexer);
      continue;
    }
    if (lexer->lookahead == '(') depth++;
    if (lexer->lookahead == ')') depth--;
    advance(lexer);
  }
  return eat_after_gap(lexer, ':');
}

// After a `{`: whether ops follow, and not the entries of a dictionary.
static bool starts_ops(TSLexer *lexer) {
  bool is_on_new_line = pass_gap(lexer);
  if (lexer->lookahead == '^') return true;
  if (eat(lexer, '%')) return is_on_new_line || (eat_suffix(lexer) && ends_results(lexer));
  if (lexer->lookahead == '"') return eat_string(lexer) && eat_after_gap(lexer, '(');
  if (!starts_name(lexer->lookahead)) {
    return is_on_new_line && (lexer->lookahead == '}' || lexer->eof(lexer));
  }
  Name name = eat_name(lexer);
  pass_gap(lexer);
  switch (lexer->lookahead) {
    case '=':
    case ',':
      return false;
    case ':':
      return name.has_dialect;
    case '}':
      return is_on_new_line || is_listed(TERMINATORS, &name);
    default:
      return is_on_new_line || name.has_dialect || is_listed(SHORT_OP_NAMES, &name);
  }
}

static bool scan_op_name(TSLexer *lexer, bool is_first) {
  if (lexer->lookahead == '"') {
    if (!eat_string(lexer)) return false;
    lexer->mark_end(lexer);
    return eat_after_gap(lexer, '(');
  }
  if (!starts_name(lexer->lookahead)) return false;
  Name name = eat_name(lexer);
  lexer->mark_end(lexer);
  return (is_first || name.has_dialect || is_listed(SHORT_OP_NAMES, &name)) &&
         !eat_after_gap(lexer, '=');
}

static bool scan_prefixed_name(TSLexer *lexer) {
  advance(lexer);
  if (!eat_suffix(lexer)) return false;
  lexer->mark_end(lexer);
  return true;
}

static bool is_wanted(TSLexer *lexer, const bool *valid, enum TokenType token) {
  lexer->result_symbol = token;
  return valid[token];
}

bool tree_sitter_mlir_external_scanner_scan(void *payload, TSLexer *lexer, const bool *valid) {
  (void)payload;
  bool is_first = !valid[WITHIN_STATEMENT];
  bool may_start = is_first;
  for (; is_space(lexer->lookahead); lexer->advance(lexer, true)) {
    may_start |= lexer->lookahead == '\n';
  }
  if (eat(lexer, '{')) {
    lexer->mark_end(lexer);
    return is_wanted(lexer, valid, REGION_START) && starts_ops(lexer);
  }
  if (!may_start) return false;
  switch (lexer->lookahead) {
    case '%':
      return is_wanted(lexer, valid, FIRST_RESULT) && scan_prefixed_name(lexer) &&
             ends_results(lexer);
    case '^':
      return is_wanted(lexer, valid, LABEL_NAME) && scan_prefixed_name(lexer) && ends_label(lexer);
    case '#':
    case '!':
      return is_wanted(lexer, valid, lexer->lookahead == '#' ? DEFINED_ATTRIBUTE : DEFINED_TYPE) &&
             scan_prefixed_name(lexer) && eat_after_gap(lexer, '=');
    default:
      return is_wanted(lexer, valid, LEADING_OP_NAME) && scan_op_name(lexer, is_first);
  }
}

void *tree_sitter_mlir_external_scanner_create(void) { return NULL; }

void tree_sitter_mlir_external_scanner_destroy(void *payload) { (void)payload; }

unsigned tree_sitter_mlir_external_scanner_serialize(void *payload, char *buffer) {
  (void)payload;
  (void)buffer;
  return 0;
}

void tree_sitter_mlir_external_scanner_deserialize(void *payload, const char *buffer,
                                                   unsigned length) {
  (void)payload;
  (void)buffer;
  (void)length;
}
