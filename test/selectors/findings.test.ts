import { describe, expect, test } from 'vitest';
import { version } from '../samples/slices';
import { findingsOf } from '../support/check';
import { claim, claimOf, deviceClass, documents, request, slice, withSelectors, withoutFit } from './manifests';

const GPU = 'gpu.nvidia.com';
const NVIDIA = deviceClass('nvidia', 'device.driver == "gpu.nvidia.com"');
const DRANET = deviceClass('nic', 'device.driver == "dra.net"');
const CARDS = deviceClass('card', 'device.driver == "cards.example.org"');

const found = (source) => withoutFit(findingsOf(source)).map(({ rule, text, message }) => [rule, text, message]);
const one = (rule, text, message = '') => [[rule, text, expect.stringContaining(message)]];
const on = (className, expressions, ...others) =>
  found(documents(withSelectors(className, expressions), NVIDIA, DRANET, CARDS, ...others));

describe('what the API server refuses', () => {
  const bad = request(GPU, 'GC.memory >= 40');
  const template = (apiVersion, devices) => ({
    apiVersion,
    kind: 'ResourceClaimTemplate',
    metadata: { name: 't' },
    spec: { spec: { devices } },
  });

  test.each([
    ['a class', deviceClass('c', 'GC.memory >= 40')],
    ['a subrequest', claimOf({ requests: [{ name: 'a', firstAvailable: [{ name: 'b', ...bad }] }] })],
    ['a template', template('resource.k8s.io/v1beta2', { requests: [{ name: 'a', exactly: bad }] })],
    ['a v1beta1 request', template('resource.k8s.io/v1beta1', { requests: [{ name: 'a', ...bad }] })],

    ['a list', { apiVersion: 'v1', kind: 'List', items: [claim(GPU, 'GC.memory >= 40')] }],
  ])('is found in %s', (_, object) => {
    expect(found(documents(object)).filter(([rule]) => rule.startsWith('selector'))).toEqual(
      one('selector-type', '>='),
    );
  });

  test.each([
    ['G.brand == ', 'selector-syntax'],
    ['device.driver', 'selector-type'],
    ['G.?brand.orValue("").contains("a")', 'selector-limit'],
    [`${'('.repeat(2000)}true${')'.repeat(2000)}`, 'selector-limit'],
    [`device.driver == "${'a'.repeat(11_000)}"`, 'selector-limit'],
  ])('case %# gets one error', (expression, rule) => {
    expect(on(GPU, expression).map(([name]) => name)).toEqual([rule]);
  });

  test.each([
    ['', one('selector-needs-gate', 'includes')],
    ['featureGates: { DRAListTypeAttributes: true }', []],
    ['featureGates: { DRAListTypeAttributes: false }', one('selector-type', 'includes', 'DRAListTypeAttributes')],
    ['stock: true', one('selector-type', 'includes')],
  ])('`includes` under %j', (config, expected) => {
    expect(
      found({ 'main.yaml': documents(claim('dra.cpu', 'S.pcieRoot.includes("a")')), '.kubefit.yaml': config }),
    ).toEqual(expected);
  });

  test('a gate that only relaxes a check is not assumed', () => {
    expect(on(GPU, 'dyn(true)').map(([rule]) => rule)).toEqual(['selector-type']);
  });
});

describe('in a Helm template', () => {
  const chart = (expression) =>
    `{{- if .Values.on }}\n${documents(claim(GPU, expression))}{{- end }}\n`.replace(
      'name: claim',
      'name: {{ .Release.Name }}\n  {{- include "labels" . | nindent 2 }}',
    );

  test('a complete selector is checked', () => {
    expect(found(chart('GC.memory >= 40'))).toEqual(one('selector-type', '>='));
    expect(found(chart('G.prodcutName == "a"'))).toEqual(one('unknown-attribute', 'prodcutName'));
  });

  test('so is what is written around an action', () => {
    expect(found(chart('GC.memory >= {{ .Values.memory }}'))).toEqual([
      ['selector-type', '>=', expect.stringContaining('`quantity` and a templated value')],
    ]);
  });
});

describe('against a schema', () => {
  test.each([
    [GPU, 'G.prodcutName == "a"', 'unknown-attribute', 'prodcutName', 'Did you mean `productName`?'],
    [GPU, 'has(G.prodcutName)', 'unknown-attribute', 'prodcutName', 'Did you mean `productName`?'],
    [GPU, 'G.colour == "a"', 'unknown-attribute', 'colour', 'It has `type`, `uuid`'],
    [GPU, 'G.memoryGiB > 1', 'unknown-attribute', 'memoryGiB', 'Did you mean the capacity `memory`?'],
    [GPU, 'G.model == "a"', 'unknown-attribute', 'model', 'Did you mean `productName`?'],
    [GPU, 'device.attributes["brand"].string == "a"', 'unknown-attribute', '"brand"', '["gpu.nvidia.com"].brand'],
    [GPU, 'device.attributes.gpu.nvidia.com.brand == "a"', 'unknown-attribute', 'gpu', 'goes in brackets'],
    [
      GPU,
      'device.attributes["nvidia.com/gpu.product"] == "a"',
      'selector-type',
      '"nvidia.com/gpu.product"',
      'node labels',
    ],
    [GPU, 'G.profile == "a"', 'unguarded-attribute', 'profile', 'Only those of type `mig` do.'],
    [GPU, 'cel.bind(v, G.?driverVersion, v.value().major() > 1)', 'attribute-type', 'v', 'loses an optional version'],
    ['unseen', 'G.colour == "a"', 'unknown-attribute', 'colour', 'has no attribute'],
    [GPU, 'G.memory == 1', 'unknown-attribute', 'memory', 'is a capacity, not an attribute'],
    [GPU, 'G.partiton4 == 1', 'unknown-attribute', 'partiton4', '`partition4`'],
    [GPU, 'S.pciRoot == "a"', 'unknown-attribute', 'pciRoot', '`pcieRoot`'],
    ['gpu.amd.com', 'G.productName == "a"', 'unknown-attribute', 'productName', '`gpu.amd.com/productName`'],
    ['nic', 'G.productName == "a"', 'unknown-attribute', 'productName', 'Devices of `dra.net` have no'],
    ['nic', 'N.ifname == "a"', 'unknown-attribute', 'ifname', '`ifName`'],
    ['nic', 'device.attributes["nic"].rdma == true', 'unknown-attribute', '"nic"', 'is a DeviceClass'],
    [
      'unseen',
      'device.attributes["gpu.nvdia.com"].brand == "a"',
      'unknown-attribute',
      '"gpu.nvdia.com"',
      '`gpu.nvidia.com`',
    ],
    [GPU, 'G.index == 0 || G.index == 2', 'removed-attribute', 'index', 'v25.3.2'],
    [
      'gpu.intel.com',
      'device.attributes["gpu.intel.com"].pciAddress == "a"',
      'deprecated-attribute',
      'pciAddress',
      'pciBusID',
    ],
    [GPU, 'G.driverVersion.startsWith("550")', 'attribute-type', 'startsWith', 'is a version'],
    [GPU, 'G.productName > 3', 'attribute-type', '>', 'is a string'],
    [GPU, 'G.productName.compareTo(semver("1.0.0")) > 0', 'attribute-type', 'compareTo', 'is a string'],
    [GPU, 'G.driverVersion.isLessThan(quantity("1"))', 'attribute-type', 'isLessThan', 'with a quantity'],
    [GPU, 'G.productName', 'attribute-type', 'productName', 'not true or false'],
    [GPU, 'true && !G.productName', 'attribute-type', 'productName', 'not true or false'],
    [GPU, 'cel.bind(v, G.driverVersion, v == "1.0.0")', 'attribute-type', '"1.0.0"', 'never equals a string'],
    [GPU, 'G.?driverVersion.orValue("") == "1.0.0"', 'attribute-type', '"1.0.0"', 'never equals a string'],
    [GPU, 'S.numaNode == "0"', 'attribute-type', '"0"', 'an int or a list of ints'],
    ['dra.cpu', 'S.pcieRoot == "pci0000:00"', 'attribute-type', '"pci0000:00"', 'a list of strings'],
    ['nvidia', 'G.type == "MIG"', 'attribute-value', '"MIG"', 'Did you mean `mig`?'],
    [GPU, 'G.productName == "nvidia l4"', 'attribute-value', '"nvidia l4"', 'writes `NVIDIA L4`'],
    ['nvidia', 'G.type != "card"', 'attribute-value', '"card"', 'It is `gpu`, `mig` or `vfio`.'],
    [undefined, 'device.driver == "mig.nvidia.com"', 'attribute-value', '"mig.nvidia.com"', 'not a driver'],
    ['unseen', 'XC.a == quantity("lots")', 'selector-literal', '"lots"', 'not a quantity'],
    ['unseen', 'cel.bind(v, "v1.2", X.a == semver(v))', 'selector-literal', '"v1.2"', '`1.2.0`'],
  ])('%s: %s', (className, expression, ...finding) => {
    expect(on(className, expression)).toEqual(one(...finding));
  });

  test.each([
    [GPU, 'G.productName == "NVIDIA F100" && G.brand != "" && G.partition8 == 0'],
    [GPU, 'G.addressingMode == "HMM" && S.pcieRoot == "a" && GC.multiprocessors.isGreaterThan(quantity("1"))'],
    [GPU, 'G.?addressingMode.orValue("unset") == "unset"'],
    [GPU, 'G.driverVersion.major() >= 550 && G.driverVersion.isGreaterThan(semver("v550.54", true))'],
    [GPU, 'S.numaNode == 0 && S.numaNode < 1.5 && G.brand != null'],
    [GPU, 'G.productName.lowerAscii().matches("h100") && G.productName in ["a"] && int(G.brand) > 0'],
    [GPU, 'G.profile in [] || G.colour in []'],
    [GPU, 'cel.bind(v, G.?driverVersion, v.hasValue()) && cel.bind(b, G.?brand, b.value() == "Tesla")'],
    ['mig.nvidia.com', 'has(device.attributes["mig.nvidia.com"].profile)'],
    ['nic', 'has(N.ifname) || has(device.capacity["dra.net"].rdma)'],
    ['gpu.intel.com', 'device.attributes["gpu.intel.com"].?pciAddress.orValue("") == "a"'],
    [GPU, 'has(G.index) && G.index == 0'],
    [GPU, '!has(G.colour) || G.colour == "a"'],
    [GPU, 'G.?colour.orValue("") == "a"'],
    [GPU, '"other.example" in device.attributes && device.attributes["other.example"].a == 1'],
    ['nic', 'N.webhook_attr == "a" && N.ifName == "b" && device.attributes["my.cloud"].zone == "c"'],
    ['dra.cpu', 'device.attributes["dra.cpu"].coreType == "p-core" && N.numaNode == 0'],
    ['card', 'X.anything == 1 && S.pcieRoot == "a"'],
    ['unseen', 'device.attributes["gpu.example.org"].model == 1 && device.attributes["npu.intel.com"].model == 1'],
    [undefined, 'device.driver == "vgpu.nvidia.com" || device.driver == "gpu.example.org"'],
  ])('%s: %s is fine', (className, expression) => {
    expect(on(className, expression)).toEqual([]);
  });
});

describe('narrowing', () => {
  test.each([
    ['mig.nvidia.com', 'G.profile == "a"'],
    ['unseen', 'G.profile == "a"'],
    ['nvidia', ['G.type == "mig"', 'G.profile == "a"']],
    ['nvidia', ['has(G.parentUUID)', 'G.profile == "a"']],
    ['nvidia', 'G.type == "mig" && G.profile == "a"'],
    ['nvidia', 'G.profile == "a" && "mig" == G["type"]'],
    ['nvidia', 'G.type != "mig" || G.profile == "a"'],
    ['nvidia', '!(G.type in ["gpu", "vfio"]) && G.profile == "a"'],
    ['nvidia', 'G.type.startsWith("m") && G.profile == "a"'],
    ['nvidia', '(G.type == "gpu" || G.type == "mig") && G.brand == "Tesla"'],
    ['nvidia', 'has(G.profile) && G.profile == "a"'],
    ['nvidia', 'has(G.profile) == true && G.profile == "a"'],
    ['nvidia', '"profile" in G && G.profile == "a"'],
    ['nvidia', 'G.?profile.hasValue() && G.profile == "a"'],
    ['nvidia', 'G.?profile.orValue("") != "" && G.parentUUID == "a"'],
    ['nvidia', 'G[?"profile"].orValue("") == "a"'],
    ['nvidia', 'device.attributes[?"gpu.nvidia.com"].profile.orValue("") == "a"'],
    ['nvidia', 'G.?profile.optMap(p, G.parentUUID == p).orValue(false)'],
    ['nvidia', 'G.?brand.orValue(G.vendorID) == "a"'],
    ['nvidia', 'G.type == "mig" ? G.profile == "a" : G.type == "vfio" ? G.iommuFDEnabled : G.brand == "Tesla"'],
    ['nvidia', '(has(G.profile) ? G.profile : "") == "a"'],
    ['nvidia', 'cel.bind(g, G, g.type == "mig" && g.profile == "a")'],
    ['nvidia', 'cel.bind(isMig, G.type == "mig", isMig && G.profile == "a")'],
    ['nvidia', 'cel.bind(p, G.profile, G.type == "mig" && p == "a")'],
    ['nvidia', '[1].filter(i, has(G.profile)).all(i, G.profile == "a")'],
    ['nvidia', 'G.exists(name, name == "profile") && G.profile == "a"'],
    ['nvidia', '["mig"].exists(t, G.type == t && G.profile == "a")'],
    ['nvidia', '["profile"].all(name, name in G) && G.profile == "a"'],
    [undefined, 'device.driver == "gpu.nvidia.com" ? has(G.uuid) : device.driver == "dra.net" && N.rdma'],
    [undefined, 'G.type == "mig" && G.profile == "a"'],
    [undefined, 'G.productName == "a"'],
  ])('%s: %j is guarded', (className, expressions) => {
    expect(on(className, expressions)).toEqual([]);
  });

  test.each([
    [GPU, 'G.profile == "a"', 'profile', 'type `gpu` never'],
    ['nvidia', 'G.profile == "a" || G.profile == "b"', 'profile', 'type `gpu` and `vfio` never'],
    ['nvidia', ['G.profile == "a"', 'G.type == "mig"'], 'profile', ''],
    ['nvidia', 'G.type == "mig" || G.profile == "a"', 'profile', ''],
    ['nvidia', 'G.type != "gpu" && G.profile == "a"', 'profile', 'type `vfio` never'],
    ['nvidia', '!has(G.profile) && G.profile == "a"', 'profile', ''],
    ['nvidia', 'G.productName == "a" && GC.memory == quantity("1")', 'memory', 'type `vfio` never'],
    ['nvidia', 'cel.bind(p, G.profile, p == "a")', 'profile', ''],
    ['unseen', 'device.driver == "gpu.nvidia.com" && G.type == "gpu" && G.profile == "a"', 'profile', ''],
    [undefined, 'G.profile == "a"', 'profile', ''],
    [undefined, 'device.driver in ["gpu.nvidia.com", "gpu.amd.com"] && G.type == "gpu"', 'type', '`gpu.amd.com` never'],
  ])('%s: %j is not', (className, expressions, ...finding) => {
    expect(on(className, expressions)).toEqual(one('unguarded-attribute', ...finding));
  });
});

describe('with an inventory', () => {
  const cards = slice(
    'cards.example.org',
    { model: 'X9', slot: 1, firmware: version('1.0.0') },
    { model: 'X7', firmware: version('1.0.0') },
  );
  const gpus = slice(GPU, { type: 'gpu', index: 0, colour: 'green', brand: 'Nvidia' });

  test.each([
    [
      'card',
      'X.modle == "X9"',
      'unknown-attribute',
      'modle',
      'None of the 2 known devices here has the attribute `modle`. Did you mean `model`?',
    ],
    ['card', 'X.slot == 1', 'unguarded-attribute', 'slot', 'missing on 1 of the 2 known devices here, namely `d1`'],
    ['card', 'X.firmware == "1.0.0"', 'attribute-type', '"1.0.0"', 'is a version'],
    ['card', 'XC.model == quantity("1")', 'unknown-attribute', 'model', 'is an attribute'],
    [GPU, 'S.pcieRoot == "a"', 'unguarded-attribute', 'pcieRoot', 'The only known device'],
    [undefined, 'X.model == "X9"', 'unguarded-attribute', 'model', 'of `gpu.nvidia.com`'],
  ])('%s: %s', (className, expression, ...finding) => {
    expect(on(className, expression, cards, gpus)).toEqual(one(...finding));
  });

  test.each([
    ['card', 'X.model.endsWith("9") && X.slot == 1'],
    ['card', 'X.model == "X1" && !has(X.other)'],
    ['unseen', 'X.slot == 1'],
    [GPU, 'G.index == 0 && G.colour == "green"'],
    ['nvidia', 'G.brand == "Nvidia"'],
  ])('%s: %s is fine', (className, expression) => {
    expect(on(className, expression, cards, gpus)).toEqual([]);
  });

  test("the guard for another driver's devices tests the driver", () => {
    const [finding] = findingsOf(documents(deviceClass('c', 'X.model == "X9"'), cards, gpus));
    expect(finding.fixes().map(({ title }) => title)).toEqual([
      'Skip devices of drivers other than cards.example.org',
      'Skip devices that lack model',
    ]);
  });

  test('slices in another folder tell names, but what they lack is not held against a claim', () => {
    const files = (expression) => ({
      'app/main.yaml': documents(claim('card', expression), CARDS),
      'dump/slices.yaml': documents(cards),
    });
    expect(found(files('X.slot == 1'))).toEqual([]);
    expect(found(files('X.modle == "X9"'))).toEqual(one('unknown-attribute', 'modle'));
    expect(found({ ...files('X.slot == 1'), '.kubefit.yaml': 'inventory: [dump/*.yaml]' })).toEqual(
      one('unguarded-attribute', 'slot'),
    );
  });

  test('an old generation of a pool does not count', () => {
    const old = { ...slice('cards.example.org', {}), metadata: { name: 'old' } };
    old.spec.pool.generation = 0;
    expect(on('card', 'X.model == "X9"', cards, old).filter(([rule]) => rule.endsWith('attribute'))).toEqual([]);
  });

  test('nor does an inventory with a slice that cannot be read', () => {
    const broken = { ...slice('cards.example.org', {}), metadata: { name: 'broken' } };
    broken.spec.devices[0].attributes = [{ name: 'rack', value: { int: 1 } }];
    expect(on('card', 'X.rack == 1', cards, broken).filter(([rule]) => rule.endsWith('attribute'))).toEqual([]);
  });

  test('a sample is never held against a selector', () => {
    expect(
      found({
        'main.yaml': documents(claim(GPU, 'S.numaNode == 0')),
        '.kubefit.yaml': 'inventory: ["sample:nvidia-h100"]',
      }),
    ).toEqual([]);
  });
});

describe("with the user's schema", () => {
  const schema = (open) => ({
    formatVersion: 1,
    driver: 'cards.example.org',
    open,
    deviceTypes: { big: { when: { size: 'big' } }, small: { when: { size: 'small' } } },
    attributes: {
      size: { type: 'string', values: ['big', 'small'] },
      fans: { type: 'int', values: [2, 4], presence: { big: 'always' } },
    },
    deviceClasses: { card: {} },
  });
  const check = (expression, open = false) =>
    found({
      'main.yaml': documents(claim('card', expression)),
      'cards.yaml': documents(schema(open)),
      '.kubefit.yaml': 'drivers: [cards.yaml]',
    });

  test('types, values and names are checked', () => {
    expect(check('X.size == "big" && X.fans == 2')).toEqual([]);
    expect(check('X.fans == 2')).toEqual(one('unguarded-attribute', 'fans', '`small`'));
    expect(check('X.size == "big" && X.fans == 3')).toEqual(one('attribute-value', '3'));
    expect(check('X.size2 == 1')).toEqual(one('unknown-attribute', 'size2'));
    expect(check('X.size2 == 1', true)).toEqual([]);
  });
});
