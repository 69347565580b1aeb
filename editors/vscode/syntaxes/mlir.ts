import { LINE_COMMENT, QUOTED, STRING } from "./common";
import { groups, re, token, words, type Grammar } from "./rule";

const NAME = re`[A-Za-z_][\w$.]*+`;
const SUFFIX_NAME = re`(?:\d+|[A-Za-z_$.-](?:[\w$.]|-(?!>))*+)`;
const SCALAR = re`(?:[su]?i\d+|f\d+(?:E\d+M\d+[A-Z\d]*)?|[bt]f\d+|index|none)\b`;
const CONTAINER = re`(?:tensor|memref|vector|complex|tuple)(?=<)`;
const DIMENSION = re`(?:\d+|[?*]|\[\d+\])`;

const OP = "entity.name.function.member";
const TYPE = "support.type";

export const MLIR: Grammar = {
  scopeName: "source.mlir",
  patterns: [
    LINE_COMMENT,
    token(OP, re`"\w[\w$]*\.[\w$.]+"(?=\()`),
    STRING,
    token("punctuation.section.embedded", re`\{-#|#-\}`),
    token("variable.other.value", re`%${SUFFIX_NAME}(?:#\d+)?`),
    token("variable.other.constant.symbol", re`@(?:${NAME}|\d+|${QUOTED})`),
    token("entity.name.label", re`\^${SUFFIX_NAME}`),
    token(TYPE, re`!${SUFFIX_NAME}`),
    token("entity.name.function.preprocessor.attribute", re`#${SUFFIX_NAME}`),
    // A number, unless it is a shape such as `0xf32`.
    token("constant.numeric", re`(?<!x|tensor<|memref<)0x\h+`),
    groups(re`(${DIMENSION})(x)`, "constant.numeric", "keyword.operator"),
    token("constant.numeric", re`\d+(?:\.\d*(?:[eE][+-]?\d+)?)?|\?`),
    token("entity.other.attribute-name", re`${NAME}(?=\s*=(?!=))`),
    token(TYPE, re`${SCALAR}(?!\.)|${CONTAINER}`),
    token("constant.language", re`${words("true false unit")}(?!\.)`),
    token(
      "keyword.other",
      re`${words("affine_map affine_set array dense dense_resource distinct sparse strided")}(?=[<\[])`,
    ),
    token(
      "keyword.other",
      re`${words("attributes callsite ceildiv floordiv fused loc mod nested private public")}(?!\.)`,
    ),
    token(OP, re`[A-Za-z_][\w$]*+\.[\w$.]+|${words("call call_indirect module return")}`),
    token("keyword.control", words("at else ins iter_args outs step to")),
    // Taken whole, so that no rule above matches the end of a word.
    { match: NAME },
    token("keyword.operator", "->|[<>]=|[=+*-]"),
  ],
};
