import { describe, expect, it } from 'vitest';
import { checkHover, editingAt, hoverOf } from '../support/check';
import { project, relative } from '../support/project';
import { ACME, GPU, acme, claim } from './fixtures';

const row = (value, count) => `| ${value} | &emsp;${count} |`;

describe('hover in a selector', () => {
  it('gives the type, the values and the fate of the condition around an attribute', () => {
    checkHover(acme(`${ACME}.la$0nes > 4`), [
      '`acme.io/lanes`: int',
      row('`8`', 1),
      row('absent', 1),
      '`lanes > 4`: true for **1 of 3 devices**; an error on 1: there is no "lanes"',
      '`cluster.yaml`',
      'Estimated cost: 4 here, 5 in all; the limit is 1,000,000',
    ]);
  });

  it.each([
    [`${ACME}.model =$0= "small" && false`, 'true for **2 of 3 devices**'],
    [`${ACME}.model == "sm$0all"`, 'true for **2 of 3 devices**'],
    [`${ACME}.model.upper$0Ascii() == ""`, ['`string.upperAscii()`: The string', row('`"SMALL"`', 2)]],
    [`cel.bind(m$0, device.capacity["acme.io"].memory, m.isInteger())`, [': quantity', row('`8Gi`', 2)]],
    [`${ACME}.size$0() == 1`, [row('`3`', 1), row('`1`', 1)]],
    [`ha$0s(${ACME}.firmware)`, ['Whether the field is there', '1 of 3 devices']],
    [`${ACME}.exists(k, k$0 == "lanes")`, ['`k`: string', '2 of 3 devices']],
    [`"device.dri$0ver == \\"a\\" && 1 == ''"`, ['The name of the driver', row('`"acme.io"`', 3)]],
  ])('%s', (scalar, parts) => checkHover(acme(scalar), parts));

  it('describes a name from its schema, and calls a sample a sample', () => {
    checkHover(claim(`${GPU}.addressing$0Mode == "ATS"`), [
      'How the GPU addresses',
      'One of `"HMM"`',
      'Only on devices of type `gpu` or `mig`',
      'Some devices lack it',
      'sample `nvidia-',
    ]);
    checkHover(claim(`${GPU}.pcieBus$0ID == ""`), 'Use `resource.kubernetes.io/pciBusID`');
    checkHover(claim(`${GPU}.pro$0file == "1g.5gb"`, 'mig.nvidia.com'), 'sample `nvidia-a100-mig`');
  });

  it('counts only the devices that pass the selectors before', () => {
    const files = acme(`${ACME}.model == "small"`);
    files['claim.yaml'] = files['claim.yaml'].replace(
      '        count',
      `        - cel: { expression: 'has$$0(${ACME}.lanes)' }\n        count`,
    );
    checkHover(files, 'true for **1 of 2 devices**');
  });

  it('does not call a guarded read an error', () => {
    const markdown = hoverOf(acme(`has(${ACME}.lanes) && ${ACME}.lan$0es > 4`));
    expect(markdown).toContain('true for **1 of 3 devices**; another condition decides for 1');
    expect(markdown).not.toContain('error');
  });

  it("counts only the driver's devices when the class is not known", () => {
    checkHover(claim('device.attributes["dra.net"].rd$0ma == true', 'unknown'), [
      /\d devices\*\*\n/,
      'Of the `dra.net` devices',
    ]);
  });

  it('claims no devices for a driver that nothing is known of', () => {
    expect(hoverOf(claim(`${ACME}.a$0 == 1`, 'acme'))).toBe(
      '`acme.io/a`: any\n\n_Estimated cost: 4 here, 5 in all; the limit is 1,000,000_',
    );
  });

  it('sums up the whole selector on its key', () => {
    const files = acme(`${ACME}.model == "small"`);
    checkHover(
      { ...files, 'claim.yaml': files['claim.yaml'].replace('expression', 'expre$$0ssion') },
      '2 of 3 devices',
    );
  });
});

describe('signature help', () => {
  it.each([
    ['quantity($0', 'quantity(string): quantity', 'string'],
    [`${GPU}.driverVersion.compareTo($0) > 0`, 'semver.compareTo(other: semver): int', 'other: semver'],
    [
      'device.driver.replace("a,b", [1, 2][0], $0',
      'string.replace(old: string, new: string, limit: int): string',
      'limit: int',
    ],
    ['device.driver.contains(string(1) + ("a$0', 'string.contains(part: string): bool', 'part: string'],
    ['cel.bind(x, $0', 'cel.bind(name, value, result)', 'value'],
    ['has($0', 'has(map.field)', 'map.field'],
    ['sets.contains([1], $0', 'sets.contains(list(T), list(T)): bool', 'list(T)'],
    ['"[1].all(i, v, $0)"', 'all(key, value, condition)', 'condition'],
  ])('%s', (scalar, label, parameter) => {
    const { editing, offset } = editingAt(claim(scalar));
    const { signatures, activeSignature, activeParameter } = editing.signature(offset);
    expect([signatures[activeSignature].label, signatures[activeSignature].parameters[activeParameter]]).toEqual([
      label,
      parameter,
    ]);
  });

  it.each(['size("a")$0', 'true && ($0', 'nothing($0'])('has nothing at %s', (scalar) => {
    const { editing, offset } = editingAt(claim(scalar));
    expect(editing.signature(offset)).toBeUndefined();
  });
});

describe('go to definition', () => {
  const SCHEMA = 'formatVersion: 1\ndriver: acme.io\nattributes:\n  lanes: { type: int }\n';

  it.each([
    [`${ACME}.lan$0es == 1`, ['acme.yaml:4 lanes', 'cluster.yaml:17 lanes']],
    ['device.attributes["other.io"]["i$0n"]', ['cluster.yaml:20 other.io/in']],
    ['device.capacity["acme$0.io"].memory.isInteger()', ['acme.yaml:2 acme.io', 'cluster.yaml:12 acme.io']],
    ['|\ncel.bind(n, 1,\nn$0 == 1)', ['claim.yaml:13 n']],
    [`${ACME}.abs$0ent == 1`, []],
  ])('%s', (scalar, expected) => {
    const source = { ...acme(scalar), 'acme.yaml': SCHEMA, '.kubefit.yaml': 'drivers: [acme.yaml]\n' };
    const { editing, offset, files } = editingAt(source);
    const places = editing.definitions(offset).map(({ path, start, end }) => {
      const text = files.get(path);
      return `${relative(path)}:${text.slice(0, start).split('\n').length} ${text.slice(start, end)}`;
    });
    expect(places).toEqual(expected);
  });
});

describe('semantic tokens', () => {
  function tokensOf(source) {
    const { service, path, text } = project(source);
    return service
      .editing(path)
      .tokens()
      .map(({ start, end, type }) => `${text.slice(start, end)} ${type}`);
  }

  it('classify each word where it is written', () => {
    expect(tokensOf(claim('"cel.bind(x, \\"a\\",\nx.size() in [1] || has(x.?y) || optional.of(true"')).join(', ')).toBe(
      'cel namespace, bind macro, x variable, \\"a\\" string, x variable, size method, in keyword, 1 number, || operator, ' +
        'has macro, x variable, ? operator, y property, || operator, optional namespace, of function, true keyword',
    );
  });

  it('leave templates and foreign kinds alone', () => {
    expect(tokensOf(claim('device.driver == "{{ .Values.driver }}"'))).toEqual([]);
    expect(tokensOf(claim('true').replace('resource.k8s.io', 'example.com'))).toEqual([]);
  });
});
