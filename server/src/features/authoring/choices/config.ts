import { driverCatalog } from '../../../analysis/inventory';
import { samplesInView } from '../../../analysis/inventory/inventories';
import { SAMPLE_PREFIX } from '../../../analysis/inventory/ownInventory';
import { groupBy } from '../../../base/collections';
import { gateKey } from '../../../devices/parameters';
import { RULES } from '../../../rules/registry';
import { Markdown, markup, paragraphs } from '../../markdown';
import { codeList } from '../describe';
import type { Spot } from '../shapes';
import { type Choice, type ChoiceTable, preferring } from './choice';

/** The gates of the features that Kubefit is about, among the several hundred that there are. */
const CENTRAL_GATE = /^DRA|Workload|Gang|^UserNamespaces/;

function gates({ scope }: Spot): Choice[] {
  const { gates: known } = scope.target;
  return preferring(known.names(), (name) => CENTRAL_GATE.test(name) && !known.info(name)?.locked).flatMap((name) => {
    const info = known.info(name);
    if (!info) return [];
    const state = info.default ? 'on' : 'off';
    const needs = known.withDependencies(name).filter((other) => other !== name && !known.info(other)?.locked);
    return {
      value: name,
      detail: `${info.stage}, ${info.locked ? `always ${state}` : `${state} by default`}`,
      documentation: needs.length > 0 ? markup`Needs ${codeList(needs)}.` : undefined,
      deprecated: info.stage === 'deprecated',
    };
  });
}

function driverGates({ scope }: Spot): Choice[] {
  return driverCatalog(scope)
    .schemas()
    .flatMap((driver) =>
      driver.featureGates.map((gate) => ({
        value: gateKey(driver, gate.name),
        detail: `of the driver, ${gate.default ? 'on' : 'off'} by default`,
        documentation: paragraphs(gate.description),
      })),
    );
}

function apiVersions({ scope }: Spot): Choice[] {
  const versions = [...groupBy(scope.schemas.kinds(), ({ apiVersion }) => apiVersion)];
  return preferring(versions, ([, kinds]) => !kinds[0]?.servedByDefault).map(([apiVersion, kinds]) => ({
    value: apiVersion,
    detail: kinds[0]?.servedByDefault ? 'served by default' : 'not served by default',
    documentation: markup`Kinds: ${codeList(kinds.map(({ kind }) => kind))}`,
  }));
}

function rules(): Choice[] {
  return RULES.map(({ name, severity, manual }) => ({
    value: name,
    detail: `${severity} by default`,
    documentation: paragraphs(manual.summary, new Markdown(manual.details ?? '')),
  })).sort((a, b) => a.value.localeCompare(b.value));
}

function samples({ scope }: Spot): Choice[] {
  return samplesInView(scope).map(({ name, title, drivers }) => ({
    value: SAMPLE_PREFIX + name,
    detail: title,
    documentation: markup`A sample. Drivers: ${codeList(drivers)}`,
  }));
}

export const CONFIG_KEYS: ChoiceTable = {
  'config.featureGates': (spot) => [...gates(spot), ...driverGates(spot)],
  'config.runtimeConfig': apiVersions,
  'config.rules': rules,
};

export const CONFIG_VALUES: ChoiceTable = { 'config.inventory': samples, 'config.inventory.*': samples };
