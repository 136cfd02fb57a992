// Small manifests that the tests of the front ends share.

export const WRONG_TYPE = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: flags\ndata:\n  port: 80 # web\n';
export const RIGHT_TYPE = WRONG_TYPE.replace('80', '"80"');

export const slice = (count) => `apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  name: rack
spec:
  nodeName: rack
  driver: cards.example.org
  pool: { name: rack, generation: 1, resourceSliceCount: 1 }
  devices:
${Array.from({ length: count }, (_, i) => `    - name: card-${i}\n`).join('')}---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  name: cards
spec:
  selectors:
    - cel:
        expression: device.driver == "cards.example.org"
`;

export const TWO_CARDS = `apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: two-cards
spec:
  spec:
    devices:
      requests:
        - name: cards
          exactly:
            deviceClassName: cards
            count: 2
`;

export const POD = `apiVersion: v1
kind: Pod
metadata:
  name: train
spec:
  resourceClaims:
    - name: cards
      resourceClaimTemplateName: two-cards
  containers:
    - name: main
      image: train:1
      resources:
        claims:
          - name: cards
`;

export const OLD_CLAIM = `apiVersion: resource.k8s.io/v1beta1
kind: ResourceClaim
metadata:
  name: train
spec:
  devices:
    requests:
      - name: gpu
        deviceClassName: gpu.nvidia.com # any model
        count: 2
`;

export const MIGRATED_CLAIM = OLD_CLAIM.replace('v1beta1', 'v1').replace(
  / {8}deviceClassName[^]*/,
  (rest) => `        exactly:\n${rest.replace(/^ /gm, '   ')}`,
);
