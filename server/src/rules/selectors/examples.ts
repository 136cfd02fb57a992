/** A claim for the manual, with `rest` added to its one request. */
export function claimExample(className: string, rest: string): string {
  return `apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: train
spec:
  devices:
    requests:
      - name: gpu
        exactly:
          deviceClassName: ${className}
${rest}`;
}

export function selectorExample(expression: string, className = 'gpu.nvidia.com'): string {
  return claimExample(
    className,
    `          selectors:\n            - cel:\n                expression: ${expression}\n`,
  );
}
