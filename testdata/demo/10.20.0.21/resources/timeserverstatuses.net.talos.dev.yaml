metadata:
    namespace: network
    type: TimeServerStatuses.net.talos.dev
    id: timeservers
    version: 1
    owner: network.TimeServerSpecController
    phase: running
    created: 2025-10-14T08:00:19Z
    updated: 2025-10-14T08:00:19Z
spec:
    timeServers:
        - time.cloudflare.com
