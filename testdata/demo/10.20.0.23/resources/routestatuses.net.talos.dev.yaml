metadata:
    namespace: network
    type: RouteStatuses.net.talos.dev
    id: inet4//10.20.0.0/24/0
    version: 1
    owner: network.RouteStatusController
    phase: running
    created: 2025-10-14T09:50:19Z
    updated: 2025-10-14T09:50:19Z
spec:
    family: inet4
    dst: 10.20.0.0/24
    gateway: ""
    outLinkName: enp1s0
    table: main
    priority: 0
---
metadata:
    namespace: network
    type: RouteStatuses.net.talos.dev
    id: inet4/10.20.0.1//1024
    version: 1
    owner: network.RouteStatusController
    phase: running
    created: 2025-10-14T09:50:19Z
    updated: 2025-10-14T09:50:19Z
spec:
    family: inet4
    dst: ""
    gateway: 10.20.0.1
    outLinkName: enp1s0
    table: main
    priority: 1024
