import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { applyTextEdits } from '../../server/src/manifest/edit/edit';
import { editingAt } from '../support/check';
import { ACME, GPU, acme, claim } from './fixtures';

function offered(source) {
  const { editing, offset } = editingAt(source);
  return editing.completions(offset);
}

const labels = (source) => offered(source).map(({ label }) => label);

/** The expression, as YAML reads it once the item is accepted. */
function accepted(source, label) {
  const { text } = editingAt(source);
  const item = offered(source).find((candidate) => candidate.label === label);
  expect(item, `offered: ${labels(source)}`).toBeDefined();
  return parse(applyTextEdits(text, [item.edit])).spec.devices.requests[0].exactly.selectors[0].cel.expression;
}

describe('completion in a selector', () => {
  it.each([
    ['$0', ['device', 'has', 'cel.bind', 'quantity', 'productName'], ['size()', 'contains', 'allowed']],
    ['device.$0', ['driver', 'attributes', 'capacity'], ['size']],
    ['device.attributes["$0', ['gpu.nvidia.com', 'resource.kubernetes.io'], ['gpu.amd.com']],
    ['has(device.attributes["$0', ['gpu.nvidia.com'], []],
    [`${GPU}.$0`, ['productName', 'architecture', 'exists'], ['index', 'memory', 'profile']],
    [`${GPU}.?$0`, ['productName'], ['exists']],
    [`has(${GPU}.$0`, ['productName'], []],
    [`${GPU}["$0"] == "a"`, ['productName'], []],
    [`true && "$0" in ${GPU}`, ['productName'], []],
    ['device.capacity["gpu.nvidia.com"].$0', ['memory'], ['productName']],
    ['device.capacity["gpu.nvidia.com"].memory.$0', ['compareTo', 'asInteger'], ['major', 'contains']],
    [`${GPU}.driverVersion.$0`, ['compareTo', 'major'], ['asInteger', 'contains']],
    [`${GPU}.productName.lowerAscii().$0`, ['contains', 'matches'], ['major', 'exists']],
    [`${GPU}.?productName.$0`, ['orValue', 'optMap'], ['contains']],
    [`${GPU}.?driverVersion.optMap(v, v.$0`, ['major'], ['contains']],
    [`cel.bind(g, ${GPU}, true ? [g.$0`, ['productName'], []],
    [`cel.bind(g, ${GPU}, [1].all(n, $0))`, ['n', 'g', 'device'], []],
    ['cel.bind(g, $0', ['device'], ['g']],
    [`1 = 1 && ${GPU}.$0`, ['productName'], []],
    ['optional.$0', ['of', 'none'], ['quantity']],
    [`${GPU}.addressingMode == "$0"`, ['HMM', 'ATS'], ['gpu']],
    [`${GPU}.architecture in ["Hopper", "$0`, ['Ampere'], []],
    [`${GPU}.?architecture.orValue("") != $0`, ['"Hopper"'], []],
  ])('%s', (scalar, present, absent) => {
    const found = labels(claim(scalar));
    expect(found).toEqual(expect.arrayContaining(present));
    expect(found.filter((label) => absent.includes(label))).toEqual([]);
  });

  it.each(['true $0', '12$0', 'true // device.$0', 'device.driver.contains("a") && "b$0" == "c"', '"true"$0'])(
    'offers nothing at %s',
    (scalar) => expect(labels(claim(scalar))).toEqual([]),
  );

  it('narrows by the class and by the conditions around the cursor', () => {
    expect(labels(claim(`${GPU}.$0`, 'mig.nvidia.com'))).toContain('profile');
    expect(labels(claim('device.attributes["$0', 'unknown'))).toEqual(
      expect.arrayContaining(['gpu.amd.com', 'dra.net']),
    );
    expect(labels(claim('device.driver == "gpu.amd.com" && device.attributes["$0', 'unknown'))).not.toContain(
      'dra.net',
    );
    expect(labels(claim('device.driver == "$0"', 'unknown'))).toEqual(
      expect.arrayContaining(['gpu.amd.com', 'dra.net']),
    );
  });

  it('offers the names and values of the inventory, the commonest value first', () => {
    expect(labels(acme(`${ACME}.$0`)).slice(0, 3)).toEqual(['model', 'lanes', 'firmware']);
    expect(offered(acme(`${ACME}.model == "$0"`)).map(({ label, detail }) => [label, detail])).toEqual([
      ['small', 'on 2 devices'],
      ["it's: #1", 'on 1 device'],
    ]);
    expect(labels(acme(`${ACME}.lanes > $0`)).slice(0, 2)).toEqual(['8', '4']);
  });

  it('calls a sample a sample', () => {
    expect(offered(claim(`${GPU}.productName == "$0"`))[0].detail).toMatch(/^on \d+ devices in sample nvidia-/);
  });

  it.each([
    ['device.attributes["ac$0', 'acme.io', ACME],
    ['device.attributes["ac$0xx"].a', 'acme.io', `${ACME}.a`],
    ['device.attributes[$0]', '"acme.io"', ACME],
    ['device.attributes.ac$0', 'acme.io', ACME],
    ['device.attributes["other.io"].$0', 'in', 'device.attributes["other.io"]["in"]'],
    ['device.attributes["$0 && device.driver == "a"', 'acme.io', `${ACME} && device.driver == "a"`],
    [`${ACME}.mo$0del == 1`, 'lanes', `${ACME}.lanes == 1`],
    ['"true && mem$0"', 'memory', "true && device.capacity['acme.io'].memory"],
    ["'true && mem$0'", 'memory', 'true && device.capacity["acme.io"].memory'],
    ['"device.attributes[\\"a$0\\"]"', 'acme.io', ACME],
    ["'device.attributes[''$0'", 'acme.io', "device.attributes['acme.io']"],
    [`${ACME}.model == $0`, '"it\'s:\\x20#1"', `${ACME}.model == "it's:\\x20#1"`],
    [`'${ACME}.model == "$0"'`, "it's: #1", `${ACME}.model == "it's:\\x20#1"`],
    [
      `"device.attributes['acme.io'].model == '$0'"`,
      "it's: #1",
      "device.attributes['acme.io'].model == 'it\\'s:\\x20#1'",
    ],
    [`${ACME}.firmware.compareTo($0)`, 'semver("1.2.3")', `${ACME}.firmware.compareTo(semver("1.2.3"))`],
    [
      'device.capacity["acme.io"].memory == quantity("$0")',
      '16Gi',
      'device.capacity["acme.io"].memory == quantity("16Gi")',
    ],
    ['device.driver.st$0("a")', 'startsWith', 'device.driver.startsWith("a")'],
    ['device.driver.lo$0', 'lowerAscii', 'device.driver.lowerAscii()'],
    ['|\ntrue &&\n$0', 'device', 'true &&\ndevice\n'],
    ['|\n$0', 'device', 'device\n'],
    ['>-\ntrue &&\ndevice.$0\n&& true', 'driver', 'true && device.driver && true'],
    ['true &&\ndev$0', 'device', 'true && device'],
  ])('writes %j in the style of its scalar', (scalar, label, expression) => {
    expect(accepted(acme(scalar), label)).toBe(expression);
  });

  it('works with CRLF, and before the YAML quote is closed', () => {
    expect(accepted(claim('|-\ntrue &&\ndevice.$0').replaceAll('\n', '\r\n'), 'driver')).toBe('true &&\ndevice.driver');
    expect(labels(claim('"device.$0'))).toContain('driver');
  });

  it('answers all along an expression as it is typed', () => {
    const whole = `cel.bind(g, ${GPU}, has(g.brand) ? g["type"] in ["gpu"] : [?g.?x].all(i, v, {i: v}.size() > -1))`;
    for (let length = 0; length <= whole.length; length += 2) {
      const { editing, offset, text } = editingAt(claim(`|\n${whole.slice(0, length)}$0`));
      for (const { edit } of editing.completions(offset)) {
        expect(edit.start <= offset && offset <= edit.end, text).toBe(true);
        expect(text.slice(edit.start, edit.end)).not.toContain('\n');
      }
      editing.signature(offset);
      editing.hover(offset);
    }
  });
});
