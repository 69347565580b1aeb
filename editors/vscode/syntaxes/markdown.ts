// Fenced code in Markdown files.

import { captures, re, type Grammar, type Rule } from "./rule";

const FENCE = "`{3,}|~{3,}";

function fenced(language: string, labels: string): Rule {
  return {
    name: "markup.fenced_code.block.markdown",
    begin: re`(?:^|\G)\s*(${FENCE})\s*((?i:${labels}))(?:\s.*)?$`,
    beginCaptures: captures(
      "punctuation.definition.markdown",
      "fenced_code.block.language.markdown",
    ),
    end: re`(?:^|\G)\s*(\1)\s*$`,
    endCaptures: captures("punctuation.definition.markdown"),
    patterns: [
      {
        contentName: `meta.embedded.block.${language}`,
        // Unlike `end`, `while` also closes what the code leaves open.
        begin: re`(?:^|\G)(?=.)`,
        while: re`(?:^|\G)(?!\s*(?:${FENCE})\s*$)`,
        patterns: [{ include: `source.${language}` }],
      },
    ],
  };
}

export const MARKDOWN: Grammar = {
  scopeName: "markdown.mlir-analyzer",
  injectionSelector: "L:text.html.markdown - markup.fenced_code",
  patterns: [fenced("mlir", "mlir"), fenced("pdll", "pdll"), fenced("tablegen", "tablegen|td")],
};
