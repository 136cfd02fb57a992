// Wording that messages in every layer share.

/** With commas between thousands. `toLocaleString` would load ICU, which costs 20 ms at start. */
export function figure(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${figure(count)} ${count === 1 ? one : many}`;
}
