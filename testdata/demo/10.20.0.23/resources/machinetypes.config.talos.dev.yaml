metadata:
    namespace: config
    type: MachineTypes.config.talos.dev
    id: machine-type
    version: 2
    owner: config.MachineTypeController
    phase: running
    created: 2025-10-14T09:50:14Z
    updated: 2025-10-14T09:50:16Z
spec: worker
