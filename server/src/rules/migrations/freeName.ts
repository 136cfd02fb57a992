const LONGEST_LABEL = 63;

/** `wanted`, cut to the length of a DNS label, with a number after it if it is taken. */
export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  for (let n = 1; ; n++) {
    const suffix = n > 1 ? `-${n}` : '';
    const name = wanted.slice(0, LONGEST_LABEL - suffix.length).replace(/[-.]+$/, '') + suffix;
    if (!isTaken(name)) return name;
  }
}
