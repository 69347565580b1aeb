// TextMate grammars, written as code so that they share rules and need no doubled backslashes.

export interface Rule {
  name?: string;
  contentName?: string;
  match?: string;
  begin?: string;
  end?: string;
  while?: string;
  captures?: Captures;
  beginCaptures?: Captures;
  endCaptures?: Captures;
  patterns?: Rule[];
  include?: string;
}

type Captures = Record<number, Rule>;

export interface Grammar {
  scopeName: string;
  injectionSelector?: string;
  repository?: Record<string, Rule>;
  patterns: Rule[];
}

/** An Oniguruma regular expression. */
export const re = String.raw;

/** Any of the words in `list`, as a whole word. */
export function words(list: string): string {
  return re`\b(?:${list.trim().split(/\s+/).join("|")})\b`;
}

export function token(name: string, match: string): Rule {
  return { name, match };
}

/** Gives each group of `match` the scope in the same place of `names`. */
export function groups(match: string, ...names: string[]): Rule {
  return { match, captures: captures(...names) };
}

export function captures(...names: string[]): Captures {
  return Object.fromEntries(names.map((name, index) => [index + 1, { name }]));
}
