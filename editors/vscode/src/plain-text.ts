// VS Code finds markup in strings that look plain, and these strings quote the user's files.

/** A notification would turn `[text](command:...)` into a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** A label would turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\\?\$\(/g, "\\$(");
}
