featureGates: { GenericWorkload: true, GangScheduling: true }
runtimeConfig: { scheduling.k8s.io/v1alpha2: true }
