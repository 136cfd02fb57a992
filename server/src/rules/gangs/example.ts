/** The switches that the manual's examples need, so that each shows its own finding alone. */
export const GANG_FILES = {
  '.kubefit.yaml': `
    featureGates: { GenericWorkload: true, GangScheduling: true, DRAWorkloadResourceClaims: true }
    runtimeConfig: { scheduling.k8s.io/v1alpha2: true }
    `,
};
