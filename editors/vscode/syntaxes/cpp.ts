// C++ in a code block. VS Code's own grammar would run past `}]` when a fragment leaves something open.

import { codeBlock } from "./common";
import { re, token, words } from "./rule";

const INSIDE = re`(?!\}\])`;

export const PLACEHOLDER = token("variable.parameter", re`\$\w+`);

export const CPP_BLOCK = codeBlock("meta.embedded.block.cpp", [
  token("comment.line.double-slash", re`//(?:${INSIDE}.)*`),
  { name: "comment.block", begin: re`/\*`, end: re`\*/|(?=\}\])` },
  token("string.quoted.double", re`"(?:\\.|${INSIDE}[^"\\])*+"`),
  token("string.quoted.single", re`'(?:\\.|[^'\\])'`),
  PLACEHOLDER,
  // As operators, these are not taken for brackets.
  token("keyword.operator", re`->|<<|[<>]=|(?<= )[<>](?= )`),
  token(
    "keyword.control",
    words("break case continue default do else for if return switch using while"),
  ),
  token(
    "storage.type",
    words("auto bool char class double enum float int long struct typename unsigned void"),
  ),
  token(
    "storage.modifier",
    words("const constexpr inline override private protected public static template virtual"),
  ),
  token("constant.language", words("false nullptr this true")),
  token("constant.numeric", re`\b\d[\w.]*`),
  token("entity.name.namespace", re`\b\w++(?=::)`),
  token("entity.name.function", re`\b\w++(?=\(|<[\w:, ]*>\()`),
  token("entity.name.type", re`\b(?:[A-Z]\w*|\w+_t\b)`),
]);
