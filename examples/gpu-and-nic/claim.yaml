# Each GPU shares a PCIe root with an RDMA NIC, but eth1 is on a root of its own.
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: gpu-beside-nic
spec:
  devices:
    requests:
      - name: gpu
        exactly:
          deviceClassName: gpu.nvidia.com
      - name: nic
        exactly:
          deviceClassName: network-interface
          selectors:
            - cel:
                expression: device.attributes["dra.net"].?ifName.orValue("") == "eth1"
    constraints:
      - matchAttribute: resource.kubernetes.io/pcieRoot
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  name: network-interface
spec:
  selectors:
    - cel:
        expression: device.driver == "dra.net"
