metadata:
    namespace: default
    type: ClusterBootstrapStatuses.omni.sidero.dev
    id: harbor
    version: 7
    owner: ClusterBootstrapStatusController
    phase: running
    created: 2025-10-06T11:19:30Z
    updated: 2025-10-07T12:00:00Z
    labels:
        omni.sidero.dev/cluster: harbor
spec:
    bootstrapped: true
