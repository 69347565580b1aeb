// The comments that lit, FileCheck and `--verify-diagnostics` read. `\G` is the place after `//`.

import { captures, groups, re, token, words, type Rule } from "./rule";

const DIRECTIVE = "keyword.control.directive.lit";
const SUBSTITUTION = token("variable.other.substitution.lit", re`%(?:\{[^{}]*\}|[\w/:-]*\w)`);

const COMMAND: Rule = {
  begin: re`\G\s*((?:RUN|DEFINE|REDEFINE):)`,
  beginCaptures: captures(DIRECTIVE),
  end: "$",
  patterns: [
    SUBSTITUTION,
    {
      ...token("string.quoted.lit", re`'[^']*'|"[^"]*"`),
      captures: { 0: { patterns: [SUBSTITUTION] } },
    },
    token(
      "entity.name.function.tool.lit",
      re`(?<![\w./=-])(?:\w[\w-]*-(?:opt|translate|tblgen|pdll|runner)|FileCheck|not|split-file)(?![\w./-])`,
    ),
    token("variable.parameter.flag.lit", re`(?<!\S)--?\w[\w-]*`),
    token("keyword.operator.lit", re`\d?>&\d|[|<>]|&&|\\$`),
  ],
};

const CONDITION = groups(
  re`\G\s*((?:REQUIRES|UNSUPPORTED|XFAIL):)(.*)`,
  DIRECTIVE,
  "string.unquoted.lit",
);

const REGEX = token("string.regexp.filecheck", re`\{\{.{0,500}?\}\}(?!\})`);
const VARIABLE = "variable.other.filecheck";
const CHECK = "keyword.other.filecheck";

// A test names its own prefixes, so any word in capitals counts, except those that start remarks.
const REMARK = words("BUG COM FIXME HACK IMPORTANT NB NOTE TODO WARNING XXX");
const SUFFIX = re`-(?:NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-\d+)`;
const PREFIX = re`(?!${REMARK})(?:[A-Z][A-Z\d_-]+|CHECK[\w-]*|\w[\w-]*${SUFFIX})`;

const LITERAL_CHECK = groups(re`\G\s*(${PREFIX}\{LITERAL\}:).*`, CHECK);

const PATTERN_CHECK: Rule = {
  begin: re`\G\s*(${PREFIX}:)(?!:)`,
  beginCaptures: captures(CHECK),
  end: "$",
  patterns: [
    REGEX,
    groups(
      re`(%?\[\[[$@]?\w+:)((?:\[[^\]]*\]|[^\[\]])*+)(\]\])`,
      VARIABLE,
      "string.regexp.filecheck",
      VARIABLE,
    ),
    token(VARIABLE, re`%?\[\[(?:#[^\[\]]*|[$@]?[A-Za-z_][\w+-]*)\]\]`),
  ],
};

const EXPECTATION = groups(
  re`\b(expected-(?:error|warning|remark|note)(?:-re)?)\s*(@(?:[+-]\d+|above|below|unknown))?\s*(\{\{.*\}\})`,
  "keyword.control.expectation.lit",
  "constant.numeric.place.lit",
  "string.unquoted.message.lit",
);

const SPLIT = token("markup.heading.lit", re`\G(?: -----\s*$|--- \S.*)`);
const DUMP_HEADER = groups(re`\G -----// (IR Dump .*?) //-----`, "markup.heading.lit");

export const LIT = [
  COMMAND,
  CONDITION,
  LITERAL_CHECK,
  PATTERN_CHECK,
  EXPECTATION,
  SPLIT,
  DUMP_HEADER,
];
