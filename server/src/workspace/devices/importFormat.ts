/** The version of the file that `kubefit import` writes. */
export const IMPORT_FORMAT = 1;

/** The first line of such a file. It is a comment, so the rest stays plain Kubernetes YAML. */
export const IMPORT_MARK = `# kubefit-inventory: formatVersion ${IMPORT_FORMAT}`;

/** `undefined` for a file that was not imported. */
export function importFormatOf(text: string): number | undefined {
  const version = /^\ufeff?# kubefit-inventory: formatVersion (\d+)/.exec(text.slice(0, 80))?.[1];
  return version === undefined ? undefined : Number(version);
}
