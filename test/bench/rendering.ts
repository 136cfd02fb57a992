import { spawnSync } from 'node:child_process';
import { servingChart } from '../render/support';
import { LanguageClient } from '../support/languageClient';
import { slice } from '../support/manifests';
import { inScratch } from '../support/scratch';
import { median, timed } from './measure';

const TEMPLATES = 30;
const EDITS = 21;
const NAME = 'serve/values.yaml';

const service = (index) => `apiVersion: v1
kind: Service
metadata:
  name: {{ include "name" . }}-${index}
  labels:
    {{- include "labels" . | nindent 4 }}
spec:
  type: {{ .Values.service${index}.type }}
  selector:
    {{- include "labels" . | nindent 4 }}
  ports:
    {{- toYaml .Values.service${index}.ports | nindent 4 }}
`;

const INDEXES = Array.from({ length: TEMPLATES - 2 }, (_, index) => index);
const valuesWith = (count) =>
  `replicas: 1\ncount: ${count}\nclassName: cards\n${INDEXES.map((index) => `service${index}:\n  type: ClusterIP\n  ports:\n    - { name: http, port: ${8000 + index} }\n`).join('')}`;

const FILES = {
  ...servingChart(valuesWith(1)),
  ...Object.fromEntries(INDEXES.map((index) => [`serve/templates/service-${index}.yaml`, service(index)])),
  'serve/templates/_helpers.tpl':
    '{{- define "name" }}{{ .Release.Name | trunc 50 }}{{ end }}\n{{- define "labels" -}}\napp: serve\nchart: {{ .Chart.Name }}\n{{- end }}\n',
  'serve/rack.yaml': slice(6),
};

/** From an edit of a count to the findings that only a render can give, in turns with `helm template` alone. */
export function renderingRows() {
  return inScratch(FILES, async (folder) => {
    const client = new LanguageClient(folder);
    await client.start({ initializationOptions: { isTrusted: true } });
    await client.open(NAME, valuesWith(7));
    await client.diagnostics(NAME, ({ length }) => length > 0);
    const edit = (count, test) =>
      timed(async () => {
        await client.change(NAME, { text: valuesWith(count) });
        await client.diagnostics(NAME, (found) => found.some(test));
      });
    const [helm, errors, misfits] = [[], [], []];
    for (let turn = 0; turn < EDITS; turn++) {
      helm.push(await timed(() => spawnSync('helm', ['template', 'serve'], { cwd: folder })));
      errors.push(await edit(-1 - turn, ({ severity }) => severity === 1));
      misfits.push(await edit(7 + turn, ({ code }) => code === 'does-not-fit'));
    }
    await client.stop();
    return [
      ['an error', errors],
      ['a misfit', misfits],
    ].map(([what, times]) => ({
      [`Edit of a chart of ${TEMPLATES} templates, until`]: what,
      Kubefit: `${Math.round(median(times))} ms`,
      'helm template': `${Math.round(median(helm))} ms`,
      Ratio: (median(times) / median(helm)).toFixed(1),
    }));
  });
}
