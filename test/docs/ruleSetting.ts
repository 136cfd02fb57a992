import { ALL_RULES } from '../../server/src/service/catalogue';

/** `package.json` with the names that the editor completes in the setting `kubefit.rules`. */
export function withRuleNames(text) {
  const manifest = JSON.parse(text);
  const names = ALL_RULES.map(({ name }) => name).sort();
  manifest.contributes.configuration.properties['kubefit.rules'].propertyNames = { enum: names };
  return `${JSON.stringify(manifest, undefined, 2)}\n`;
}
