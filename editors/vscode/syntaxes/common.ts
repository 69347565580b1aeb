// What the three languages write alike.

import { LIT } from "./lit";
import { re, token, type Rule } from "./rule";

export const LINE_COMMENT: Rule = {
  name: "comment.line.double-slash",
  begin: "//+",
  beginCaptures: { 0: { name: "punctuation.definition.comment" } },
  end: "$",
  patterns: LIT,
};

export const ESCAPE = token("constant.character.escape", re`\\(?:\h{2}|.)`);

/** A string that lacks its closing quote ends with its line. */
export const STRING: Rule = {
  name: "string.quoted.double",
  begin: '"',
  end: '"|$',
  patterns: [ESCAPE],
};

/** A whole string, as part of a larger pattern. */
export const QUOTED = re`"(?:[^"\\]|\\.)*+"`;

/** Between `[{` and `}]`. The first `}]` ends it, whatever is open inside. */
export function codeBlock(contentName: string, patterns: Rule[]): Rule {
  const delimiter = { 0: { name: "punctuation.section.embedded" } };
  return {
    begin: re`\[\{`,
    end: re`\}\]`,
    beginCaptures: delimiter,
    endCaptures: delimiter,
    contentName,
    patterns,
  };
}
