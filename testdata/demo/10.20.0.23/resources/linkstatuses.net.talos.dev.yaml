metadata:
    namespace: network
    type: LinkStatuses.net.talos.dev
    id: enp1s0
    version: 1
    owner: network.LinkStatusController
    phase: running
    created: 2025-10-14T09:50:19Z
    updated: 2025-10-14T09:50:19Z
spec:
    index: 8
    type: ether
    mtu: 1500
    hardwareAddr: 52:54:00:20:00:23
    operationalState: up
    kind: ""
    driver: virtio_net
    linkState: true
