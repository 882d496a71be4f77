metadata:
    namespace: default
    type: MachineConfigDiffs.omni.sidero.dev
    id: 7c1e52a4-3b90-4d6f-8a15-e2f04c9b6d31-2025-10-07T11:47:12.000000000Z
    version: 1
    owner: RedactedClusterMachineConfigController
    phase: running
    created: 2025-10-07T11:47:12Z
    updated: 2025-10-07T11:47:12Z
    labels:
        omni.sidero.dev/cluster: harbor
        omni.sidero.dev/machine-set: harbor-control-planes
        omni.sidero.dev/machine: 7c1e52a4-3b90-4d6f-8a15-e2f04c9b6d31
        omni.sidero.dev/role-controlplane: ""
    annotations:
        omni.sidero.dev/modified-at: "2025-10-07T11:47:12.000000000Z"
spec:
    diff: |
        @@ -21,2 +21,4 @@
             type: controlplane
        +    nodeLabels:
        +        rack: r2
             install:
