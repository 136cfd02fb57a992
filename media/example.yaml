# Hover `gpu` below to see why this claim does not fit.
# Then change 80Gi to 79Gi, or misspell `memory`.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: two-large-gpus
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly:
            deviceClassName: gpu.nvidia.com
            selectors:
              - cel:
                  expression: |
                    device.capacity["gpu.nvidia.com"].memory
                      .compareTo(quantity("80Gi")) >= 0
            count: 2
