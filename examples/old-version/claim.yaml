# Written for Kubernetes 1.32. The quick fix, or `kubefit fix`, brings it to 1.36.
apiVersion: resource.k8s.io/v1beta1
kind: ResourceClaimTemplate
metadata:
  name: two-gpus
spec:
  spec:
    devices:
      requests:
        - name: gpu
          deviceClassName: gpu.nvidia.com # any model will do
          count: 2
