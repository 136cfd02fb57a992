import { describe, expect, test } from 'vitest';
import { claim, documents, dumped, request, resultsOf, selectors, slice } from '../preview/fixtures';
import { checkFindings, findingsOf, fixedTexts } from '../support/check';

// Drivers change faster than their schemas, and do things that the scheduler knows nothing of.

const asking = (deviceClassName, ...expressions) =>
  documents(claim([request({ deviceClassName, selectors: selectors(...expressions) })]));
const told = (source) =>
  findingsOf(source).map(({ rule, severity, message, fixes }) => ({
    rule,
    severity,
    message,
    fixes: fixes().map(({ title }) => title),
  }));
const CPU = "device.attributes['dra.cpu']";
const INTEL = "device.attributes['gpu.intel.com']";
const NVIDIA = "device.attributes['gpu.nvidia.com']";

describe('names', () => {
  test.each([
    asking('dra.cpu', `${CPU}.cpuIDs == '0-7'`),
    asking('dra.cpu', `${CPU}.smtLayout != ''`),
    documents(claim([request({ deviceClassName: 'gpu.intel.com', capacity: { requests: { shares: 1 } } })])),
  ])('of newer builds are known: %s', (text) => checkFindings(text, []));

  test.each([{ shares: 1 }, { memory: '4Gi' }])('%j of an Intel GPU is tried on shareable ones', (requests) => {
    const [result] = resultsOf(
      documents(claim([request({ deviceClassName: 'gpu.intel.com', capacity: { requests } })])),
    );
    expect(result).toMatchObject({ verdict: 'fits', inventory: 'sample:intel-shares', copies: 8 });
  });

  const cpus = (attributes) => slice('a', [{ attributes }], 'dra.cpu');
  const owner = { apiVersion: 'v1', kind: 'Node', name: 'a', uid: '1' };
  const published = (one) => ({ ...one, metadata: { ...one.metadata, ownerReferences: [owner] } });

  test.each([
    ['of another type', cpus({ 'dra.cpu/coreIDx': { string: '0-3' } }), "coreIDx == '0-3'"],
    ['that is a plural', cpus({ 'dra.cpu/coreIDs': { int: 3 } }), 'coreIDs == 3'],
    ['in a dump', dumped(cpus({ 'dra.cpu/coreId': { int: 3 } })), 'coreId == 3'],
    ['in a dump without its IDs', published(cpus({ 'dra.cpu/coreId': { int: 3 } })), 'coreId == 3'],
  ])("a name %s in the user's slices is reported neither there nor in a claim", (_, one, comparison) => {
    const files = { 'cluster.yaml': documents(one), 'claim.yaml': asking('dra.cpu', `${CPU}.${comparison}`) };
    checkFindings(files, []);
    checkFindings({ 'claim.yaml': files['claim.yaml'], ...files }, []);
  });

  test('a slip of the same type in a hand-written slice is still reported', () => {
    expect(told(documents(cpus({ 'dra.cpu/coreId': { int: 3 } })))).toMatchObject([
      { rule: 'slice-attribute', fixes: ['Change to dra.cpu/coreID'] },
    ]);
  });

  test.each([
    ["coreIDs == '0-3'", 'The nearest name is `coreID`, which is an int.', []],
    ["coreIDs.startsWith('0')", 'The nearest name is `coreID`, which is an int.', []],
    ['coreIDs == 3', 'Did you mean `coreID`?', ['Change to coreID']],
  ])('%s is changed only to a name whose type suits', (comparison, hint, fixes) => {
    expect(told(asking('dra.cpu', `${CPU}.${comparison}`))).toMatchObject([
      { message: `\`dra.cpu\` has no attribute \`coreIDs\`. ${hint}`, fixes },
    ]);
  });

  test('a guarded read of a near name of another type is taken to be of a newer build', () =>
    checkFindings(asking('dra.cpu', `has(${CPU}.coreIDs) && ${CPU}.coreIDs == '0-3'`), []));

  test('a successor of another type is named, and is no fix', () => {
    const schema = `formatVersion: 1
driver: cards.example.org
attributes:
  build: { type: string, removed: { use: firmware } }
  firmware: { type: version }
deviceClasses: { cards: {} }
`;
    const files = {
      'a.yaml': asking('cards', "device.attributes['cards.example.org'].build == '7'"),
      's.yaml': schema,
    };
    expect(told({ ...files, '.kubefit.yaml': 'drivers: [s.yaml]' })).toMatchObject([
      { message: expect.stringContaining('Use `firmware`, which is a version.'), fixes: [] },
    ]);
  });
});

describe('values', () => {
  test.each([
    ['gpu.intel.com', `${INTEL}.family == 'Flex'`, ["Change to 'Data Center Flex'"]],
    ['gpu.intel.com', `${INTEL}.family in ['Iris Xe', 'Arc']`, []],
    ['gpu.intel.com', `${INTEL}.family.startsWith('Flex')`, []],
    ['gpu.nvidia.com', `${NVIDIA}.architecture == 'Ada'`, ["Change to 'Ada Lovelace'"]],
    ['gaudi.intel.com', "device.attributes['gaudi.intel.com'].model == 'Gaudi 3'", ["Change to 'Gaudi3'"]],
  ])('on %s, %s matches none that the source lists', (name, expression, fixes) => {
    expect(told(asking(name, expression))).toMatchObject([{ rule: 'attribute-value', severity: 'warning', fixes }]);
  });

  test.each([`${INTEL}.family.endsWith('Flex')`, `${INTEL}.family.lowerAscii().contains('flex')`])(
    '%s can match',
    (text) => checkFindings(asking('gpu.intel.com', text), []),
  );

  test('a value that the inventory has is known, however many others come before it', () => {
    const devices = Array.from({ length: 40 }, (_, i) => ({ attributes: { model: { string: `C${i}` } } }));
    const cluster = documents(dumped(slice('a', devices, 'gpu.intel.com')));
    checkFindings({ 'a.yaml': asking('gpu.intel.com', `${INTEL}.model == 'C39'`), 'cluster.yaml': cluster }, []);
  });
});

describe('a driver name that cannot exist', () => {
  const deviceClass = (expression, version = 'v1') =>
    `apiVersion: resource.k8s.io/${version}\nkind: DeviceClass\nmetadata: { name: roomy }\nspec:\n  selectors:\n    - cel:\n        expression: |\n          ${expression}\n`;

  test.each([
    ['nvidia.com/gpu', ['Change to "gpu.nvidia.com"']],
    ['nvidia.com/mig', ['Change to "gpu.nvidia.com"']],
    ['amd.com/gpu', ['Change to "gpu.amd.com"']],
    ['gpu.intel.com/i915', ['Change to "gpu.intel.com"']],
    ['gpu_nvidia.com', ['Change to "gpu.nvidia.com"']],
    ['example.org/card', []],
    ['', []],
  ])('"%s" is a warning', (name, fixes) => {
    expect(told(deviceClass(`device.driver == "${name}"`))).toMatchObject([
      { rule: 'attribute-value', severity: 'warning', fixes },
    ]);
  });

  test.each(['device.driver != ""', 'device.driver == "Cards.example.org"'])('%s is fine', (text) =>
    checkFindings(deviceClass(text), []),
  );

  test('is seen behind a removed version and a syntax error, and no advice repeats it', () => {
    const text = deviceClass(
      'device.driver == "nvidia.com/gpu" && device.attributes["memory"] >= 32 # roomy',
      'v1alpha3',
    );
    expect(told(text).map(({ rule }) => rule)).toEqual(['removed-api-version', 'attribute-value', 'selector-syntax']);
    expect(told(text.replace('# roomy', '')).at(-1).message).toContain('`device.attributes["gpu.nvidia.com"].memory`');
    expect(Object.values(fixedTexts(text, { unsafe: true })).join()).not.toContain('nvidia.com/gpu');
  });
});

describe('parameters', () => {
  const configured = (driver, deviceClassName, parameters) => {
    const wish = claim([request({ deviceClassName })]);
    return documents({
      ...wish,
      spec: { devices: { ...wish.spec.devices, config: [{ opaque: { driver, parameters } }] } },
    });
  };
  const sharing = (settings) =>
    configured('gpu.nvidia.com', 'gpu.nvidia.com', {
      apiVersion: 'resource.nvidia.com/v1beta1',
      kind: 'GpuConfig',
      sharing: settings,
    });
  const gate = (name, isOn) => ({ '.kubefit.yaml': `featureGates: { gpu.nvidia.com/${name}: ${isOn} }\n` });
  const TURNS = sharing({ strategy: 'TimeSlicing', timeSlicingConfig: { interval: 'Medium' } });

  test("that need a gate of the driver's say so, until it is listed as on", () => {
    expect(told(TURNS)).toMatchObject([
      { rule: 'needs-driver-gate', severity: 'information', message: expect.stringContaining('`TimeSlicingSettings`') },
    ]);
    expect(told({ 'a.yaml': TURNS, '.kubefit.yaml': 'stock: true' })).toMatchObject([{ severity: 'information' }]);
    expect(told({ 'a.yaml': TURNS, ...gate('TimeSlicingSettings', false) })).toMatchObject([{ severity: 'warning' }]);
    checkFindings({ 'a.yaml': TURNS, ...gate('TimeSlicingSettings', true) }, []);
  });

  test.each([
    ['gpu.nvidia.com/MPSSupport', []],
    ['gpu.nvidia.com/DynamicMIG', []],
    ['gpu.nvidia.com/MPSSuport', ['Did you mean `gpu.nvidia.com/MPSSupport`?']],
    ['MPSSupport', ['Did you mean `gpu.nvidia.com/MPSSupport`?']],
  ])('the gate %s in .kubefit.yaml', (name, hints) => {
    expect(told({ '.kubefit.yaml': `featureGates: { ${name}: true }` }).map(({ message }) => message)).toEqual(
      hints.map((hint) => expect.stringContaining(hint)),
    );
  });

  test.each([
    [
      { defaultActiveThreadPercentage: 101 },
      ['The driver expects `defaultActiveThreadPercentage` to be from 0 to 100.'],
    ],
    [{ defaultActiveThreadPercentage: 100, defaultPinnedDeviceMemoryLimit: '1Mi' }, []],
    [
      { defaultPinnedDeviceMemoryLimit: '512m' },
      ['The driver expects `defaultPinnedDeviceMemoryLimit` to be at least 1Mi.'],
    ],
    [{ defaultPerDevicePinnedMemoryLimit: { 0: 10 } }, ['The driver expects `0` to be at least 1Mi.']],
    [{ defaultActiveThreadPercentage: '101' }, ['The driver expects `defaultActiveThreadPercentage` to be an int.']],
  ])('%j is held to its range', (mpsConfig, messages) => {
    const files = { 'a.yaml': sharing({ strategy: 'MPS', mpsConfig }), ...gate('MPSSupport', true) };
    expect(told(files).map(({ message }) => message)).toEqual(messages);
  });

  test('a range holds inside a list', () =>
    checkFindings(configured('dra.net', 'mrdma.google.com', { rules: [{ priority: 32767 }, { priority: 40000 }] }), [
      ['driver-parameters', '40000'],
    ]));
});

test.each([
  ['efa.networking.k8s.aws', 'gpu.nvidia.com', 'nvidia-a100-efa'],
  ['efa.networking.k8s.aws', 'neuron.aws.com', 'aws-neuron-efa'],
  ['mrdma.google.com', 'gpu.nvidia.com', 'nvidia-h100-rdma'],
])("the managed cloud's class %s is known, alone and beside %s", (nic, accelerator, sample) => {
  const requests = [request({ deviceClassName: nic }, 'nic'), request({ deviceClassName: accelerator })];
  expect(resultsOf(documents(claim(requests.slice(0, 1))))).toMatchObject([{ verdict: 'fits' }]);
  expect(resultsOf(documents(claim(requests)))).toMatchObject([{ verdict: 'fits', inventory: `sample:${sample}` }]);
});

describe('in a user namespace', () => {
  const pod = (container, spec = {}) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'a' },
    spec: { hostUsers: false, containers: [{ name: 'm', image: 'm', ...container }], ...spec },
  });
  const onDriver = (driver) => {
    const storage = { accessModes: ['ReadOnlyMany'] };
    const volume = { ...storage, capacity: { storage: '1Ti' }, csi: { driver, volumeHandle: 'one' } };
    const wish = { ...storage, volumeName: 'corpus', resources: { requests: { storage: '1Ti' } } };
    return documents(
      { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: 'corpus' }, spec: volume },
      { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'corpus' }, spec: wish },
      pod(
        { volumeMounts: [{ name: 'data', mountPath: '/data' }] },
        { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'corpus' } }] },
      ),
    );
  };

  test.each(['s3.csi.aws.com', 'gcsfuse.csi.storage.gke.io', 'smb.csi.k8s.io'])(
    'a volume of %s cannot be mounted',
    (driver) => expect(told(onDriver(driver))).toMatchObject([{ rule: 'volume-without-idmap', severity: 'warning' }]),
  );

  test('a block volume can', () => checkFindings(onDriver('ebs.csi.aws.com'), []));

  test('IPC_LOCK does not lift the memory-lock limit, and MKNOD makes no device', () => {
    const container = { securityContext: { capabilities: { add: ['MKNOD', 'IPC_LOCK'] } } };
    expect(told(documents(pod(container))).map(({ message }) => message)).toEqual([
      expect.stringContaining('cannot create device files'),
      expect.stringContaining('does not lift the memory-lock limit'),
    ]);
    checkFindings(documents(pod(container, { hostUsers: true })), []);
  });
});
