import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { nodeHost } from '../../../server/src/host/nodeHost';
import { runAll } from '../../../server/src/host/renderers';
import { Service } from '../../../server/src/service/service';

/** Kubefit's view of one release of a copied project. */
export class Judge {
  constructor(folder, entry) {
    this.folder = folder;
    this.config = join(folder, '.kubefit.yaml');
    writeFileSync(this.config, JSON.stringify({ render: [entry] }));
    const fail = (message) => {
      if (message.includes('bug in Kubefit')) throw new Error(message);
    };
    this.service = new Service(nodeHost(fail), { projects: [{ roots: [folder] }] });
  }

  get release() {
    return this.service.releases.around(this.config)[0];
  }

  /** The errors that rendering gives, each with its file and line. */
  async errors() {
    const { release, service, folder } = this;
    await runAll(release.update());
    const paths = new Set(release.judged.findings.map(({ file }) => file.path));
    return [...paths]
      .flatMap((path) => service.findings(path))
      .filter(({ severity, releases }) => severity === 'error' && releases)
      .map(({ path, start, rule, message, report }) => ({
        file: relative(folder, path),
        line: service.fileAt(path).lines.positionAt(start).line + 1,
        kind: report.document.objects[0]?.kind,
        rule,
        message,
      }));
  }

  /** The same with one line changed, in text that is never saved. */
  async errorsWith({ file, line, text }) {
    const path = join(this.folder, file);
    this.service.open(path, withLine(readFileSync(path, 'utf8'), line, text));
    try {
      return await this.errors();
    } finally {
      this.service.close(path);
    }
  }
}

export function withLine(source, line, text) {
  return source
    .split('\n')
    .with(line - 1, text)
    .join('\n');
}
