/** What the user has said about the cluster that manifests are judged for. */
export interface ClusterProfile {
  /** Every gate and API version that is not listed is at its default. */
  readonly stock: boolean;
  readonly featureGates: Readonly<Record<string, boolean>>;
  /** By group and version, such as `scheduling.k8s.io/v1alpha2`. */
  readonly runtimeConfig: Readonly<Record<string, boolean>>;
}
