metadata:
    namespace: default
    type: MachineStatuses.omni.sidero.dev
    id: 7c1e52a4-3b90-4d6f-8a15-e2f04c9b6d31
    version: 7
    owner: MachineStatusController
    phase: running
    created: 2025-10-06T11:19:30Z
    updated: 2025-10-07T12:00:00Z
    labels:
        omni.sidero.dev/cluster: harbor
        omni.sidero.dev/connected: ""
        omni.sidero.dev/role-controlplane: ""
spec:
    talosversion: v1.11.2
    network:
        hostname: harbor-cp-1
        addresses:
            - 192.168.50.11/24
    lasterror: ""
    connected: true
    maintenance: false
    cluster: harbor
    role: 1
    diagnostics: []
