// Scans identifiers, which are the words that are not keywords.

#include <string.h>

#include "tree_sitter/parser.h"

enum TokenType { IDENTIFIER };

static const char *const KEYWORDS[] = {
    "Attr", "Constraint", "Op", "OpName", "Pattern", "Rewrite", "Type", "TypeRange", "Value",
    "ValueRange", "attr", "erase", "let", "not", "op", "replace", "return", "rewrite", "type",
    "with", "_",
};

static bool starts_word(int32_t c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool continues_word(int32_t c) { return starts_word(c) || (c >= '0' && c <= '9'); }

bool tree_sitter_pdll_external_scanner_scan(void *payload, TSLexer *lexer, const bool *valid) {
  (void)payload;
  while (lexer->lookahead == ' ' || (lexer->lookahead >= '\t' && lexer->lookahead <= '\r')) {
    lexer->advance(lexer, true);
  }
  if (!valid[IDENTIFIER] || !starts_word(lexer->lookahead)) return false;

  // Longer than any keyword, so a word that is cut short matches none.
  char word[16] = {0};
  for (size_t length = 0; continues_word(lexer->lookahead); lexer->advance(lexer, false)) {
    if (length < sizeof word - 1) word[length++] = (char)lexer->lookahead;
  }
  for (size_t i = 0; i < sizeof KEYWORDS / sizeof *KEYWORDS; i++) {
    if (strcmp(word, KEYWORDS[i]) == 0) return false;
  }
  lexer->result_symbol = IDENTIFIER;
  return true;
}

void *tree_sitter_pdll_external_scanner_create(void) { return NULL; }

void tree_sitter_pdll_external_scanner_destroy(void *payload) { (void)payload; }

unsigned tree_sitter_pdll_external_scanner_serialize(void *payload, char *buffer) {
  (void)payload;
  (void)buffer;
  return 0;
}

void tree_sitter_pdll_external_scanner_deserialize(void *payload, const char *buffer,
                                                   unsigned length) {
  (void)payload;
  (void)buffer;
  (void)length;
}
