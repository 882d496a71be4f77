metadata:
    namespace: default
    type: MachineSetStatuses.omni.sidero.dev
    id: harbor-control-planes
    version: 7
    owner: MachineSetStatusController
    phase: running
    created: 2025-10-06T11:19:30Z
    updated: 2025-10-07T12:20:06Z
    labels:
        omni.sidero.dev/cluster: harbor
        omni.sidero.dev/role-controlplane: ""
spec:
    phase: 6
    ready: false
    error: ""
    machines:
        total: 1
        healthy: 1
        connected: 1
        requested: 1
