metadata:
    namespace: runtime
    type: MachineStatuses.runtime.talos.dev
    id: machine
    version: 2
    owner: runtime.MachineStatusController
    phase: running
    created: 2025-10-14T09:50:14Z
    updated: 2025-10-14T09:50:54Z
spec:
    stage: booting
    status:
        ready: false
        unmetConditions:
            - name: time
              reason: time is not synced
            - name: services
              reason: kubelet not running
