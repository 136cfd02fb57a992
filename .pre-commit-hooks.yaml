- id: kubefit
  name: Kubefit
  description: Checks Kubernetes 1.36 manifests.
  entry: kubefit check
  language: node
  types_or: [yaml, json]
  require_serial: true
- id: kubefit-fix
  name: Kubefit fix
  description: Applies the safe fixes to Kubernetes manifests.
  entry: kubefit fix
  language: node
  types_or: [yaml, json]
  require_serial: true
