import type { Field } from '../../../kube/field';
import { annotationKey, dnsSubdomain, allOf, must, type Syntax } from '../../../kube/names';
import type { Checker, TypeChecks } from '../checker';
import { write } from '../../../manifest/edit/fix';
import { checkLabelSelector } from '../labels';
import { filePath } from '../paths';
import { isGiven } from '../presence';
import { subject } from '../wording';

const CERTIFICATE_PATHS = ['credentialBundlePath', 'keyPath', 'certificateChainPath'];
const KEY_TYPES = ['RSA3072', 'RSA4096', 'ECDSAP256', 'ECDSAP384', 'ECDSAP521', 'ED25519'];
const DAY = 24 * 3600;

const signerName: Syntax = allOf(
  must(/^[^/]+\.[^/]+\/[^/]+$/, 'must be a domain and a path, as in "example.com/signer"'),
  (text) => text.split('/').map(dnsSubdomain).find(Boolean),
);

function checkMode(mode: Field, c: Checker): void {
  const { number } = mode;
  if (number === undefined || (number >= 0 && number <= 0o777)) return;
  const meant = /^[0-7]{3}$/.test(String(number)) ? parseInt(String(number), 8) : undefined;
  const advice =
    meant === undefined ? '' : ` Without a leading 0, ${number} is decimal: write \`0${number}\` or \`${meant}\`.`;
  const fixes =
    meant === undefined ? [] : [write(`Write ${meant}, which is 0${number} in octal`, mode, meant, 'unsafe')];
  c.invalid(mode, `${subject(mode)} must be from 0 to 0777 in octal, which is 511.${advice}`, ...fixes);
}

const checkOwner = (user: Field, c: Checker): void => c.range(user, 0, 2 ** 31 - 1);

function checkFileSettings(holder: Field, modeKey: string, userKey: string, c: Checker): void {
  checkMode(holder.get(modeKey), c);
  checkOwner(holder.get(userKey), c);
}

function checkPath(path: Field, c: Checker): void {
  if (c.required(path)) c.text(path, filePath);
}

/** The volumes whose files the kubelet writes. */
export const projectionChecks: TypeChecks = {
  'core.ConfigMapVolumeSource'(source, c) {
    c.required(source.get('name'));
    checkFileSettings(source, 'defaultMode', 'defaultUser', c);
  },
  'core.SecretVolumeSource'(source, c) {
    c.required(source.get('secretName'));
    checkFileSettings(source, 'defaultMode', 'defaultUser', c);
  },
  'core.KeyToPath'(item, c) {
    c.required(item.get('key'));
    checkPath(item.get('path'), c);
    checkFileSettings(item, 'mode', 'user', c);
  },
  'core.DownwardAPIVolumeSource': (source, c) => checkFileSettings(source, 'defaultMode', 'defaultUser', c),
  'core.DownwardAPIVolumeFile'(file, c) {
    checkPath(file.get('path'), c);
    checkFileSettings(file, 'mode', 'user', c);
    c.exactlyOne(file, ['fieldRef', 'resourceFieldRef']);
  },
  'core.ProjectedVolumeSource'(projected, c) {
    checkFileSettings(projected, 'defaultMode', 'defaultUser', c);
    // The server does not compare a token's path with the others.
    const sources = projected.select('sources', '*', '*').filter(({ key }) => key !== 'serviceAccountToken');
    c.unique(
      sources.flatMap((source) => [
        ...source.select('items', '*', 'path'),
        ...['path', ...CERTIFICATE_PATHS].map((key) => source.get(key)),
      ]),
    );
  },
  'core.VolumeProjection': (source, c) =>
    c.atMostOne(source, [
      'configMap',
      'secret',
      'downwardAPI',
      'serviceAccountToken',
      'clusterTrustBundle',
      'podCertificate',
    ]),
  'core.ConfigMapProjection': (source, c) => c.required(source.get('name')),
  'core.SecretProjection': (source, c) => c.required(source.get('name')),
  'core.ServiceAccountTokenProjection'(token, c) {
    c.range(token.get('expirationSeconds'), 600, 2 ** 32);
    checkPath(token.get('path'), c);
    checkOwner(token.get('user'), c);
  },
  'core.ClusterTrustBundleProjection'(bundle, c) {
    c.exactlyOne(bundle, ['name', 'signerName']);
    c.name(bundle.get('name'), (text) => dnsSubdomain(text.slice(text.lastIndexOf(':') + 1)));
    c.name(bundle.get('signerName'), signerName);
    if (bundle.get('name').isSet) c.forbid(bundle.get('labelSelector'), 'with `name`');
    checkLabelSelector(bundle.get('labelSelector'), c);
    checkPath(bundle.get('path'), c);
    checkOwner(bundle.get('user'), c);
  },
  'core.PodCertificateProjection'(certificate, c) {
    const signer = certificate.get('signerName');
    const paths = CERTIFICATE_PATHS.map((key) => certificate.get(key));
    c.required(signer, signerName);
    checkOwner(certificate.get('user'), c);
    c.requiredOneOf(certificate.get('keyType'), KEY_TYPES);
    c.range(
      certificate.get('maxExpirationSeconds'),
      3600,
      /^([^/]*\.)?kubernetes\.io\//.test(signer.string ?? '') ? DAY : 91 * DAY,
    );
    c.keys(certificate.get('userAnnotations'), allOf(annotationKey, must(/\//, 'must have a domain in front')));
    for (const path of paths) c.text(path, filePath);
    if (!paths.some((path) => path.isUnknown || isGiven(path))) c.exactlyOne(certificate, CERTIFICATE_PATHS, isGiven);
  },
};
