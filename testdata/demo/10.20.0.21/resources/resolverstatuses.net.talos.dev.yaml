metadata:
    namespace: network
    type: ResolverStatuses.net.talos.dev
    id: resolvers
    version: 1
    owner: network.ResolverSpecController
    phase: running
    created: 2025-10-14T08:00:19Z
    updated: 2025-10-14T08:00:19Z
spec:
    dnsServers:
        - 10.20.0.1
