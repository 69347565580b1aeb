// Each file in `grammars` is compared with its `.snap`. UPDATE_SNAPSHOTS=1 rewrites those.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { loadWASM, OnigScanner, OnigString } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry, type IGrammar } from "vscode-textmate";

import manifest from "../../package.json";
import { GRAMMARS } from "../../syntaxes";

const FIXTURES = path.join(__dirname, "grammars");

const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(
    () => ({
      createOnigScanner: (patterns) => new OnigScanner(patterns),
      createOnigString: (text) => new OnigString(text),
    }),
  ),
  loadGrammar(scopeName) {
    const grammar = GRAMMARS.find((known) => known.scopeName === scopeName);
    return Promise.resolve(grammar && parseRawGrammar(JSON.stringify(grammar), "grammar.json"));
  },
});

async function grammarOf(file: string): Promise<IGrammar> {
  const language = manifest.contributes.languages.find((known) =>
    known.extensions.includes(path.extname(file)),
  );
  const grammar = await registry.loadGrammar(
    language ? `source.${language.id}` : "markdown.mlir-analyzer",
  );
  assert.ok(grammar);
  return grammar;
}

/** Draws the innermost scope of each token beneath it. */
function draw(grammar: IGrammar, text: string): string {
  let state = INITIAL;
  const drawn = text
    .trimEnd()
    .split("\n")
    .flatMap((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      state = ruleStack;
      const marks = tokens.flatMap(({ startIndex, endIndex, scopes }) => {
        const piece = line.slice(startIndex, endIndex);
        if (scopes.length === 1 || piece.trim() === "") return [];
        return `${" ".repeat(startIndex)}${"^".repeat(piece.length)} ${scopes.slice(-1).join()}`;
      });
      return [line, ...marks];
    });
  return drawn.join("\n") + "\n";
}

for (const name of readdirSync(FIXTURES).filter((file) => !file.endsWith(".snap"))) {
  it(`highlights ${name}`, async () => {
    const file = path.join(FIXTURES, name);
    const drawn = draw(await grammarOf(file), readFileSync(file, "utf8"));
    if (process.env.UPDATE_SNAPSHOTS) writeFileSync(`${file}.snap`, drawn);
    assert.equal(drawn, readFileSync(`${file}.snap`, "utf8"));
  });
}

it("packages the grammars that the manifest lists", () => {
  assert.deepEqual(
    manifest.contributes.grammars.map((grammar) => grammar.path),
    GRAMMARS.map((grammar) => `./syntaxes/${grammar.scopeName}.json`),
  );
});
