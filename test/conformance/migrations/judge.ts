import { isDeepStrictEqual } from 'node:util';
import { deprecationRules } from '../../../server/src/rules/deprecations';
import { migrationRules } from '../../../server/src/rules/migrations';
import { project } from '../../support/project';
import { digest } from '../samples/suite';

const OWN_RULES = new Set([...migrationRules, ...deprecationRules].map(({ name }) => name));

/** A file's objects, each with the findings on it and their paths. */
function inspect(service, path) {
  const file = service.fileAt(path);
  const findings = service.findings(path);
  return file.objects.map(({ document, root, group }) => ({
    value: root.value,
    builtIn: service.scopeOf(path).schemas.isBuiltInGroup(group),
    templated: document.templated || document.partial,
    findings: findings
      .filter(({ start }) => file.documentAt(start) === document)
      .map((finding) => ({ ...finding, at: document.hitTest(finding.start - file.startOf(document)).path.join('.') })),
  }));
}

/** What Kubefit finds in a text, and what its fixes make of it. */
export function migrate(text, unsafe = true) {
  const { service, files, path } = project({ 'main.yaml': `#\n${text}` });
  const before = inspect(service, path);
  const outcome = service.fixAll([path], { unsafe });
  files.set(path, outcome.files[0]?.after ?? files.get(path));
  service.changedOnDisk(path);
  return { before, after: inspect(service, path), converged: outcome.converged };
}

export const ownFindings = (objects) =>
  objects.flatMap(({ findings }) => findings.filter(({ rule }) => OWN_RULES.has(rule)));

/** 1.36 deprecates the only version of LeaseCandidate that a migration can lead to. */
export const isAtLastVersion = ({ kind, apiVersion }) => kind === 'LeaseCandidate' && apiVersion.endsWith('/v1beta1');

export const unfinished = (objects) => ownFindings(objects.filter(({ value }) => !isAtLastVersion(value)));

const deprecationsIn = ({ warnings }) => warnings.filter(({ type }) => type === 'Deprecated').map(({ field }) => field);
export const profileFor = (value) =>
  /v1(alpha|beta)|schedulingGroup|"strings"/.test(JSON.stringify(value)) ? 'all' : 'stock';
const isSame = (a, b) =>
  a.kind === b.kind && a.metadata?.name === b.metadata?.name && a.metadata?.namespace === b.metadata?.namespace;

/** Whether the fixed object, with its defaults, is what the server makes of the old one. */
async function equalsConversion(referee, old, fixed) {
  const converted = await referee.convert(old, fixed.apiVersion);
  const { object } = await referee.create(fixed, { profile: 'all' });
  const content = ({ metadata: { labels, annotations }, status, ...rest }) => ({ ...rest, labels, annotations });
  return isDeepStrictEqual(content(converted), content(object));
}

/** The referee's view of the objects before, and of those that the fixes changed or made. */
export async function ask(referee, { before, after }) {
  const olds = before.filter(({ templated }) => !templated).map(({ value }) => value);
  const answers = await Promise.all(olds.map((value) => referee.create(value, { profile: 'all' })));
  const changed = after.filter(
    ({ value, templated }) => !templated && !olds.some((old) => isDeepStrictEqual(old, value)),
  );
  const fixed = [];
  for (const { value } of changed) {
    const answer = await referee.create(value, { profile: profileFor(value) });
    const i = olds.findIndex((old) => isSame(old, value));
    const converts = answer.accepted && answers[i]?.accepted && olds[i].apiVersion !== value.apiVersion;
    const equal = converts ? await equalsConversion(referee, olds[i], value) : undefined;
    fixed.push({
      digest: digest(value),
      accepted: answer.accepted,
      deprecations: deprecationsIn(answer),
      ...(converts && { equalsConversion: equal }),
    });
  }
  return {
    before: answers.map((answer) => ({ accepted: answer.accepted, deprecations: deprecationsIn(answer) })),
    fixed,
  };
}

/** How the server's warnings misspell two fields. */
const MISSPELLED = { storageOS: 'storageos', 'spec.addressType': 'addressType' };

/** The server's deprecation warnings that have no struck-through finding at, above or below their field. */
export function unmatchedWarnings({ before }, answers) {
  return before
    .filter(({ templated }) => !templated)
    .flatMap(({ findings }, i) =>
      answers.before[i].deprecations.filter((field) => {
        const place = field
          .replace(/\[([^\]]*)\]/g, '.$1')
          .replace(/[^.]+$|^spec\.addressType$/, (name) => MISSPELLED[name] ?? name);
        const isThere = ({ at }) =>
          at.startsWith(place) || place.startsWith(at) || (place === 'apiVersion' && at === 'kind');
        return !findings.some((finding) => finding.deprecated && isThere(finding));
      }),
    );
}
