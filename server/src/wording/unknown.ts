import type { Doubt, Mistake } from '../analysis/unknown';
import { nearest } from '../base/nearest';
import { didYouMean } from '../base/words';
import type { KubeObject } from '../manifest/objects';
import { shortageText } from './gangs';

const RENDER = 'Render it: pass `--render` for a chart, or pipe the result to `kubefit fit -`.';
const IMPORT = 'Import your cluster with `kubefit import`, or add its ResourceSlices to the workspace.';
const CORRECT = 'Correct that first.';

export function describe({ kind, name }: KubeObject): string {
  return name === undefined ? `the ${kind}` : `${kind} \`${name}\``;
}

function mistakeText(mistake: Mistake): string {
  switch (mistake.is) {
    case 'slip': {
      const { field, on, meant } = mistake.slip;
      if (on === 'key') return `\`${field.key}\` should be \`${meant}\`.`;
      return field.string === undefined
        ? `It needs \`${field.key}: ${meant}\`.`
        : `\`${field.key}\` should be \`${meant}\`, not \`${field.string}\`.`;
    }
    case 'error':
      return mistake.message;
    case 'unreadable':
      return `In ${describe(mistake.part)}, ${mistake.reason}.`;
    case 'template':
      return `A template decides what ${describe(mistake.part)} holds.`;
    case 'unreadable-file':
      return `The file cannot be read: ${mistake.cause}.`;
  }
}

/** Why there is no verdict, and what would lead to one. The text has `code` in backticks. */
export function doubtSentences(doubt: Doubt): [reason: string, nextStep?: string] {
  const it = 'object' in doubt ? describe(doubt.object) : '';
  switch (doubt.kind) {
    case 'unreadable':
      return [`In ${it}, ${doubt.unreadable.reason}.`, doubt.unreadable.field.isUnknown ? RENDER : CORRECT];
    case 'unfinished':
      return doubt.object.document.templated
        ? [`A template decides what ${it} holds.`, RENDER]
        : [`The YAML of ${it} is broken.`, CORRECT];
    case 'refused':
      return [`The API server would refuse ${it}.`, 'Correct its errors first.'];
    case 'unserved':
      return [
        `The cluster does not serve ${it} as \`${doubt.object.apiVersion}\`.`,
        'Migrate it to `resource.k8s.io/v1` first.',
      ];
    case 'claim-name-templated':
      return [`The name of a claim of ${it} is templated.`, RENDER];
    case 'claims-templated':
      return [`The claims of ${it} are templated.`, RENDER];
    case 'claim-unnamed':
      return [`An item of \`resourceClaims\` in ${it} names no claim or template.`, CORRECT];
    case 'node-name':
      return [
        `\`nodeName\` takes ${it} past the scheduler, so nothing allocates its devices.`,
        'Use a `nodeSelector` on `kubernetes.io/hostname`.',
      ];
    case 'class-resource-ignored':
      return [
        `Before 1.35 the scheduler passes over a resource that names a DeviceClass, so ${it} gets no device for it.`,
        "Use a claim, or the class's `extendedResourceName`.",
      ];
    case 'gang-templated':
      return [`The size or the topology of ${it} is templated.`, RENDER];
    case 'gang-never-forms':
      return [shortageText(doubt.shortage)];
    case 'gang-empty':
      return [`No pod in view belongs to ${it}.`, 'Add the manifests that name it in `schedulingGroup.podGroupName`.'];
    case 'gang-without-devices':
      return ['Its pods ask for no devices.'];
    case 'class-templated':
      return [`The name or a selector of ${it} is not known.`, RENDER];
    case 'no-claim': {
      const lead = `No ${doubt.claimKind} \`${doubt.name}\` is in view`;
      return doubt.namespace === undefined
        ? [`${lead}.`, 'Check the name, or add its manifest to the workspace.']
        : [`${lead} in this namespace.`, `There is one in \`${doubt.namespace}\`.`];
    }
    case 'renamed-claim':
      return [
        `Kustomize renames ${doubt.claimKind} \`${doubt.name}\` to \`${doubt.now}\`, and the pod keeps the old name.`,
        'Give the kustomization a `nameReference` configuration.',
      ];
    case 'no-class':
      return [
        `No DeviceClass \`${doubt.name}\` is in view${doubt.meant === undefined ? '' : `, though \`${doubt.meant}\` is`}.`,
        'Add its manifest to the workspace, or import your cluster with `kubefit import`.',
      ];
    case 'unusable-class':
      return doubt.object.document.templated
        ? [`${it} in \`${doubt.file}\` is templated.`, RENDER]
        : [`${it} in \`${doubt.file}\` cannot be read.`, CORRECT];
    case 'broken-inventory': {
      const place = `\`${doubt.file}${doubt.line === undefined ? '' : `:${doubt.line}`}\``;
      return [
        `The inventory is broken at ${place}. ${mistakeText(doubt.mistake)}`,
        doubt.mistake.is === 'template' ? 'Put its rendered text in the inventory.' : CORRECT,
      ];
    }
    case 'no-inventory':
      return doubt.isVague
        ? ['The class does not say which driver it is for, so no inventory can be chosen.', IMPORT]
        : [
            `No inventory in view, and no sample, has devices of ${doubt.drivers.map((driver) => `\`${driver}\``).join(' and ')}.`,
            IMPORT,
          ];
    case 'no-sample': {
      const meant = nearest(doubt.name, doubt.samples);
      return [
        `There is no sample \`${doubt.name}\`.${didYouMean(meant, `The samples are ${doubt.samples.join(', ')}.`)}`,
      ];
    }
    case 'beyond-sample':
      return [
        doubt.isMissing
          ? `It depends on \`${doubt.name}\`, which only some clusters have, and the sample does not.`
          : `It depends on \`${doubt.name}\`, whose values are particular to your cluster. The sample's are made up.`,
        IMPORT,
      ];
    case 'no-allocatable':
      return [
        `No Node in view says how much \`${doubt.resource}\` it has.`,
        'Import your cluster with `kubefit import`, or add its Nodes to the workspace.',
      ];
    case 'no-slices':
      return [`The inventory \`${doubt.inventory}\` has no ResourceSlice.`, IMPORT];
    case 'no-file':
      return [`The inventory \`${doubt.inventory}\` matches no file. Correct the \`inventory\` setting.`];
    case 'newer-format':
      return [`\`${doubt.inventory}\` was imported by a newer Kubefit. Update Kubefit, or import it again.`];
    case 'no-node-object':
      return [
        `It depends on the labels of node \`${doubt.node}\`, which has devices but no Node object.`,
        'Add that Node to the inventory.',
      ];
  }
}

export function doubtText(doubt: Doubt): string {
  return doubtSentences(doubt).join(' ');
}

/** A doubt about the object itself has a finding already, or comes with being a template, so it needs no lens. */
export function deservesLens(doubt: Doubt): boolean {
  return !('object' in doubt) || 'file' in doubt || doubt.kind === 'class-resource-ignored';
}
