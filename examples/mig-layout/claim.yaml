# Two 3g.20gb partitions use all the memory of an A100, so a third partition does not fit on the same card.
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: one-card-layout
spec:
  devices:
    requests:
      - name: medium
        exactly:
          deviceClassName: mig.nvidia.com
          count: 2
          selectors:
            - cel:
                expression: device.attributes["gpu.nvidia.com"].profile == "3g.20gb"
      - name: small
        exactly:
          deviceClassName: mig.nvidia.com
          selectors:
            - cel:
                expression: device.attributes["gpu.nvidia.com"].profile == "1g.5gb"
    constraints:
      - matchAttribute: gpu.nvidia.com/parentUUID
