metadata:
    namespace: default
    type: ClusterStatuses.omni.sidero.dev
    id: harbor
    version: 7
    owner: ClusterStatusController
    phase: running
    created: 2025-10-06T11:19:30Z
    updated: 2025-10-07T12:21:40Z
    labels:
        omni.sidero.dev/cluster: harbor
spec:
    available: true
    machines:
        total: 1
        healthy: 1
        connected: 1
        requested: 1
    phase: 3
    ready: false
    kubernetesapiready: false
    controlplaneready: true
    hasconnectedcontrolplanes: true
