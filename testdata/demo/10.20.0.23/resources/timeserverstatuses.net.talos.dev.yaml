metadata:
    namespace: network
    type: TimeServerStatuses.net.talos.dev
    id: timeservers
    version: 1
    owner: network.TimeServerSpecController
    phase: running
    created: 2025-10-14T09:50:19Z
    updated: 2025-10-14T09:50:19Z
spec:
    timeServers:
        - 10.20.0.5
