import { codeBlock, ESCAPE, LINE_COMMENT, STRING } from "./common";
import { CPP_BLOCK, PLACEHOLDER } from "./cpp";
import { captures, groups, re, token, words, type Grammar, type Rule } from "./rule";

const FIELD = "variable.other.property";
const RECORD = "entity.name.type";
const BACKTICK = "`";

const BLOCK_COMMENT: Rule = {
  name: "comment.block",
  begin: re`/\*`,
  end: re`\*/`,
  patterns: [{ include: "#block-comment" }],
};

const FORMAT = [
  token("string.quoted.other.literal", re`${BACKTICK}[^${BACKTICK}"]{0,40}${BACKTICK}`),
  PLACEHOLDER,
  token(
    "keyword.other.directive",
    words(
      "attr-dict-with-keyword attr-dict custom functional-type oilist operands params prop-dict qualified ref regions results struct successors type",
    ),
  ),
  token("keyword.operator", re`[?^|:]`),
];

/** `let name = value`, for a field whose text is not C++. */
function field(names: string, values: Rule[]): Rule {
  return {
    begin: re`\b(let)\s+(${words(names)})\s*(=)(?=\s*(?:"|\[\{|$))`,
    beginCaptures: captures("storage.type", FIELD, "keyword.operator"),
    // After the first value, or at anything else.
    end: re`(?<=\}\])|(?=[^\s"\[/]|\[(?!\{))`,
    patterns: [LINE_COMMENT, ...values],
  };
}

export const TABLEGEN: Grammar = {
  scopeName: "source.tablegen",
  repository: { "block-comment": BLOCK_COMMENT },
  patterns: [
    LINE_COMMENT,
    { include: "#block-comment" },
    field("description summary", [STRING, codeBlock("string.unquoted.description", [])]),
    field("assemblyFormat", [
      { ...STRING, patterns: [ESCAPE, ...FORMAT] },
      codeBlock("string.unquoted.format", FORMAT),
    ]),
    { ...STRING, patterns: [ESCAPE, PLACEHOLDER] },
    CPP_BLOCK,
    groups(
      re`^\s*(#(?:define|ifdef|ifndef))\b\s*(\w*)`,
      "keyword.control.directive",
      "entity.name.function.preprocessor",
    ),
    groups(re`^\s*(#(?:else|endif))\b`, "keyword.control.directive"),
    token("keyword.control.import", words("include")),
    groups(re`\b(class|multiclass|def|defm|deftype)\b(?:\s+(\w+))?`, "storage.type", RECORD),
    groups(re`\b(let)\b(?:\s+(\w+))?`, "storage.type", FIELD),
    token("storage.type", words("defset defvar field")),
    token("keyword.control", words("assert dump else foreach if in then")),
    token("support.type", words("bit bits code dag int list string")),
    token("constant.language", re`${words("true false")}|\?`),
    token("support.function", re`![a-z]\w*`),
    PLACEHOLDER,
    token("constant.numeric", re`\b(?:0x\h+|0b[01]+|\d+)\b`),
    token(FIELD, re`(?<=[^.]\.)\w+`),
    token(RECORD, re`[A-Z]\w*|\b\w++(?=<)|${words("ins outs")}`),
    token("variable.other", re`\w+`),
    token("keyword.operator", re`[=#]|\.\.\.`),
  ],
};
