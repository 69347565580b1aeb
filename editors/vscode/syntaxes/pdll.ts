import { LINE_COMMENT, STRING } from "./common";
import { CPP_BLOCK } from "./cpp";
import { groups, re, token, words, type Grammar } from "./rule";

export const PDLL: Grammar = {
  scopeName: "source.pdll",
  patterns: [
    LINE_COMMENT,
    STRING,
    CPP_BLOCK,
    token("keyword.control.import", re`#include\b`),
    groups(re`\b(op)\s*<\s*([\w.]+)`, "keyword.other", "entity.name.function.member"),
    groups(re`\b(Op)\s*<\s*([\w.]+)`, "support.type", "entity.name.function.member"),
    groups(re`\b(Pattern)\b(?:\s+(?!with\b)(\w+))?`, "storage.type", "entity.name.type"),
    groups(re`\b(Constraint|Rewrite)\b(?:\s+(\w+))?`, "storage.type", "entity.name.function"),
    token("variable.other.property", re`(?<=\.)\w+`),
    token("support.type", words("Attr Op Type TypeRange Value ValueRange")),
    token("storage.type", words("let")),
    token("keyword.control", words("erase not replace return rewrite with")),
    token("keyword.other", re`\b(?:attr|op|type)(?=\s*<)`),
    token("keyword.control", re`\bbenefit(?=\s*\()|\brecursion\b`),
    token("constant.numeric", re`\b\d+\b`),
    token("entity.name.function", re`\b\w++(?=\()`),
    token("entity.name.type", re`[A-Z]\w*`),
    token("variable.other", re`\w+`),
    token("keyword.operator", "=>|->|="),
  ],
};
