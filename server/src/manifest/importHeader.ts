/** What `kubefit import` says of a file. It is in comments at the top, so that the rest stays plain Kubernetes YAML. */
export interface ImportHeader {
  readonly formatVersion: number;
  /** What the user was not allowed to list, such as `allocations`. */
  readonly missing: readonly string[];
  /** The API server's, such as `1.36.3`. Format 1 has none. */
  readonly kubernetesVersion?: string;
  /** As in `2026-08-01T09:30:00Z`. Format 1 has none. */
  readonly time?: string;
}

export const DEFAULT_IMPORT_FILE = 'kubefit-inventory.yaml';

const LONGEST_HEADER = 1000;

/** `undefined` for a file that was not imported. */
export function importHeaderOf(text: string): ImportHeader | undefined {
  const head = /^\ufeff?# kubefit-inventory: formatVersion (\d+)\r?\n(?:#.*\r?\n?)*/.exec(
    text.slice(0, LONGEST_HEADER),
  );
  if (!head) return undefined;
  const entry = (key: string): string | undefined => new RegExp(`^# ${key}: (.+)`, 'm').exec(head[0])?.[1];
  return {
    formatVersion: Number(head[1]),
    missing: entry('missing')?.split(', ') ?? [],
    kubernetesVersion: entry('kubernetesVersion'),
    time: entry('imported'),
  };
}

export function importHeaderText({ formatVersion, missing, kubernetesVersion, time }: ImportHeader): string {
  const entries = {
    'kubefit-inventory': `formatVersion ${formatVersion}`,
    missing: missing.join(', '),
    kubernetesVersion,
    imported: time,
  };
  return Object.entries(entries)
    .map(([key, value]) => (value ? `# ${key}: ${value}\n` : ''))
    .join('');
}
