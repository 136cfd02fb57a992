// What the VS Code client and the server say to each other about rendered releases.

/** The scheme of a release's output. The rest of its URI is that of a file which does not exist. */
export const RENDERED_SCHEME = 'kubefit-rendered';

/** A notification without parameters: the user now trusts the workspace. At the start, `isTrusted` is an initialization option. */
export const TRUST_GRANTED = 'kubefit/trustGranted';

/** Takes `{ uri }`, and gives a `ReleaseChoice` for each release that the file has a part in, or else for all. */
export const RELEASES = 'kubefit/releases';

export interface ReleaseChoice {
  readonly name: string;
  readonly tool: 'helm' | 'kustomize';
  readonly folder: string;
  /** Of its output. */
  readonly uri: string;
}

/** Takes `{ uri }` of an output, renders it if need be, and gives its text, or a comment that says why there is none. */
export const RENDERED_TEXT = 'kubefit/renderedText';

/** A notification with the `{ uri }` of an output that has changed. */
export const RENDERED_CHANGED = 'kubefit/renderedChanged';
