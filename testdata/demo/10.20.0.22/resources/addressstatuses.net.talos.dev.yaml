metadata:
    namespace: network
    type: AddressStatuses.net.talos.dev
    id: enp1s0/10.20.0.22/24
    version: 1
    owner: network.AddressStatusController
    phase: running
    created: 2025-10-14T08:00:19Z
    updated: 2025-10-14T08:00:19Z
spec:
    address: 10.20.0.22/24
    linkName: enp1s0
    family: inet4
    scope: global
