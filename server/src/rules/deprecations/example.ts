/** A pod for a manual's example. `spec` and `metadata` are lines indented by two spaces. */
export function podExample(spec: string, metadata = ''): string {
  return `apiVersion: v1
kind: Pod
metadata:
  name: shop
${metadata}spec:
${spec}  containers:
    - name: main
      image: registry.example/shop:1
`;
}
