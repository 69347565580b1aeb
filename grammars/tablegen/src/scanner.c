// The two tokens that a regular expression cannot match: comments that nest, and preprocessor
// directives, which are pastes unless they start a line.

#include "tree_sitter/parser.h"

#include <string.h>

enum TokenType { BLOCK_COMMENT, PREPROCESSOR_DIRECTIVE };

static bool is_blank(int32_t c) { return c == ' ' || c == '\t'; }

static bool is_line_break(int32_t c) { return c == '\n' || c == '\r'; }

static bool is_word(int32_t c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static bool eat(TSLexer *lexer, int32_t c) {
  if (lexer->lookahead != c) return false;
  lexer->advance(lexer, false);
  return true;
}

static bool scan_block_comment(TSLexer *lexer) {
  if (!eat(lexer, '*')) return false;
  for (unsigned depth = 1; depth > 0;) {
    if (lexer->eof(lexer)) return false;
    if (eat(lexer, '*')) {
      if (eat(lexer, '/')) depth--;
    } else if (eat(lexer, '/')) {
      if (eat(lexer, '*')) depth++;
    } else {
      lexer->advance(lexer, false);
    }
  }
  lexer->result_symbol = BLOCK_COMMENT;
  return true;
}

static bool scan_directive(TSLexer *lexer, bool follows_line_break) {
  char word[sizeof "ifndef"] = {0};
  unsigned length = 0;
  for (; is_word(lexer->lookahead); lexer->advance(lexer, false)) {
    if (length == sizeof word - 1) return false;
    word[length++] = (char)lexer->lookahead;
  }
  bool takes_name = !strcmp(word, "ifdef") || !strcmp(word, "ifndef") || !strcmp(word, "define");
  if (!takes_name && strcmp(word, "else") && strcmp(word, "endif")) return false;
  // Asking for the column rescans the line, so it comes last.
  if (!follows_line_break && lexer->get_column(lexer) != length + 1) return false;
  if (takes_name) {
    while (is_blank(lexer->lookahead)) lexer->advance(lexer, false);
    while (is_word(lexer->lookahead)) lexer->advance(lexer, false);
  }
  lexer->result_symbol = PREPROCESSOR_DIRECTIVE;
  return true;
}

bool tree_sitter_tablegen_external_scanner_scan(void *payload, TSLexer *lexer, const bool *valid) {
  (void)payload;
  bool follows_line_break = false;
  while (is_blank(lexer->lookahead) || is_line_break(lexer->lookahead)) {
    follows_line_break |= is_line_break(lexer->lookahead);
    lexer->advance(lexer, true);
  }
  if (eat(lexer, '/')) return valid[BLOCK_COMMENT] && scan_block_comment(lexer);
  return eat(lexer, '#') && valid[PREPROCESSOR_DIRECTIVE] &&
         scan_directive(lexer, follows_line_break);
}

void *tree_sitter_tablegen_external_scanner_create(void) { return NULL; }

void tree_sitter_tablegen_external_scanner_destroy(void *payload) { (void)payload; }

unsigned tree_sitter_tablegen_external_scanner_serialize(void *payload, char *buffer) {
  (void)payload;
  (void)buffer;
  return 0;
}

void tree_sitter_tablegen_external_scanner_deserialize(void *payload, const char *buffer,
                                                       unsigned length) {
  (void)payload;
  (void)buffer;
  (void)length;
}
