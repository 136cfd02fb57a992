// Editors read a little markup even in text that is said to be plain.

/** For a notification, which would turn `[text](target)` into a link, even to a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

/** For the title of an action, where backticks would show as they are. */
export function withoutTicks(text: string): string {
  return text.replace(/`([^`]*)`/g, '$1');
}

/** For a lens, a list item or the status bar, which would draw `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$\u200b(');
}
