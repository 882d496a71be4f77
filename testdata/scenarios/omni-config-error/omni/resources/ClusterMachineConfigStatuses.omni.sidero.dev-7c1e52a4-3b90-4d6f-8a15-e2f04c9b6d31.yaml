metadata:
    namespace: default
    type: ClusterMachineConfigStatuses.omni.sidero.dev
    id: 7c1e52a4-3b90-4d6f-8a15-e2f04c9b6d31
    version: 7
    owner: ClusterMachineConfigStatusController
    phase: running
    created: 2025-10-06T11:19:30Z
    updated: 2025-10-07T12:20:05Z
    labels:
        omni.sidero.dev/cluster: harbor
        omni.sidero.dev/machine-set: harbor-control-planes
        omni.sidero.dev/role-controlplane: ""
spec:
    lastconfigerror: 'failed to apply the config patch 400-harbor-ingress: the value of machine.sysctls is not a map'
    talosversion: 1.11.2
