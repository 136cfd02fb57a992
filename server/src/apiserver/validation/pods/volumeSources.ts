import { atMostBytes, dnsLabel, dnsSubdomain, driverName, must, mustNot } from '../../../kube/names';
import { quantityOf } from '../../../kube/quantity';
import { checkClaimSpec } from '../volumeClaims';
import type { Check, TypeChecks } from '../checker';
import { checkTemplateMetadata } from '../metadata';
import { noParentSteps, pathInside } from '../paths';
import { isGiven, textOr } from '../presence';

/** Every field of a volume but its name is a source. */
const checkVolume: Check = (volume, c) => {
  c.required(volume.get('name'), dnsLabel);
  const sources = volume.entries().filter(([key]) => key !== 'name');
  c.atMostOne(
    volume,
    sources.map(([key]) => key),
  );
};

function needs(...keys: string[]): Check {
  return (source, c) => c.requiredFields(source, ...keys);
}

function partitioned(key: string): Check {
  return (source, c) => {
    c.required(source.get(key));
    c.range(source.get('partition'), 0, 255);
  };
}

const iscsiName = must(
  /^(iqn.*\d{4}-\d{2}\.[a-z0-9.-]+:[^,;*&$|\s]+|eui.[a-z0-9]{16}|naa.[a-z0-9]{32})$/i,
  'must be an iSCSI name, such as "iqn.2026-01.com.example:disk"',
);

export const volumeSourceChecks: TypeChecks = {
  'core.Volume': checkVolume,
  'core.PersistentVolumeClaimVolumeSource': needs('claimName'),
  'core.EmptyDirVolumeSource'(source, c) {
    const limit = source.get('sizeLimit');
    if ((quantityOf(limit.value)?.nanos ?? 0n) < 0n) c.invalid(limit, '`sizeLimit` must not be negative.');
    c.range(source.get('mode'), 0, 0o1777);
  },
  'core.HostPathVolumeSource'(source, c) {
    if (c.required(source.get('path'))) c.text(source.get('path'), noParentSteps);
  },
  'core.NFSVolumeSource'(source, c) {
    c.required(source.get('server'));
    if (c.required(source.get('path'))) c.text(source.get('path'), must(/^\//, 'must start with "/"'));
  },
  'core.ImageVolumeSource'(source, c) {
    // A template may leave it to whatever makes the pods.
    if (c.object.kind === 'Pod') c.required(source.get('reference'));
  },
  'core.CSIVolumeSource'(source, c) {
    c.required(source.get('driver'), driverName);
    if (source.get('nodePublishSecretRef').isSet) c.required(source.at('nodePublishSecretRef', 'name'), dnsSubdomain);
  },
  'core.EphemeralVolumeSource': needs('volumeClaimTemplate'),
  'core.PersistentVolumeClaimTemplate'(template, c) {
    checkTemplateMetadata(template.get('metadata'), c);
    checkClaimSpec(template.get('spec'), c);
  },
  'core.AWSElasticBlockStoreVolumeSource': partitioned('volumeID'),
  'core.GCEPersistentDiskVolumeSource': partitioned('pdName'),
  'core.AzureFileVolumeSource': needs('secretName', 'shareName'),
  'core.AzureDiskVolumeSource'(source, c) {
    const kind = textOr(source.get('kind'), 'Shared');
    const [uri, start] = [source.get('diskURI'), kind === 'Managed' ? '/subscriptions/' : 'https://'];
    c.required(source.get('diskName'));
    if (c.required(uri) && kind && !uri.string?.startsWith(start))
      c.conflict(uri, `The URI of a \`${kind}\` disk starts with \`${start}\`.`);
  },
  'core.CephFSVolumeSource': needs('monitors'),
  'core.RBDVolumeSource': needs('monitors', 'image'),
  'core.CinderVolumeSource'(source, c) {
    c.required(source.get('volumeID'));
    if (source.get('secretRef').isSet) c.required(source.at('secretRef', 'name'));
  },
  'core.FCVolumeSource'(source, c) {
    c.exactlyOne(source, ['targetWWNs', 'wwids'], isGiven);
    if (isGiven(source.get('targetWWNs'))) c.requiredRange(source.get('lun'), 0, 255);
  },
  'core.FlexVolumeSource'(source, c) {
    c.required(source.get('driver'));
    c.keys(
      source.get('options'),
      mustNot(/^([^/]*\.)?(kubernetes|k8s)\.io(\/|$)/i, 'must not use a domain of Kubernetes'),
    );
  },
  'core.FlockerVolumeSource'(source, c) {
    c.exactlyOne(source, ['datasetName', 'datasetUUID'], isGiven);
    c.text(source.get('datasetName'), mustNot(/\//, 'must not contain "/"'));
  },
  'core.GitRepoVolumeSource'(source, c) {
    c.required(source.get('repository'));
    c.text(source.get('directory'), pathInside);
  },
  'core.GlusterfsVolumeSource': needs('endpoints', 'path'),
  'core.ISCSIVolumeSource'(source, c) {
    c.required(source.get('targetPortal'));
    if (c.required(source.get('iqn'))) c.text(source.get('iqn'), iscsiName);
    c.text(source.get('initiatorName'), iscsiName);
    c.range(source.get('lun'), 0, 255);
    if (['chapAuthDiscovery', 'chapAuthSession'].some((key) => source.get(key).value === true))
      c.required(source.get('secretRef'));
  },
  'core.PhotonPersistentDiskVolumeSource': needs('pdID'),
  'core.PortworxVolumeSource': needs('volumeID'),
  'core.QuobyteVolumeSource'(source, c) {
    c.requiredFields(source, 'registry', 'volume');
    c.text(
      source.get('registry'),
      must(/^((\[[^\]]*\]|[^,:]*):[^,:]*(,(?!$)|$))+$/, 'must be HOST:PORT, or several with commas between'),
    );
    c.text(source.get('tenant'), atMostBytes(64));
  },
  'core.ScaleIOVolumeSource': needs('gateway', 'system', 'volumeName'),
  'core.StorageOSVolumeSource'(source, c) {
    c.required(source.get('volumeName'), dnsLabel);
    c.optional(source.get('volumeNamespace'), dnsLabel);
    if (source.get('secretRef').isSet) c.required(source.at('secretRef', 'name'));
  },
  'core.VsphereVirtualDiskVolumeSource': needs('volumePath'),
};
