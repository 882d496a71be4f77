metadata:
    namespace: runtime
    type: TimeStatuses.v1alpha1.talos.dev
    id: node
    version: 2
    owner: time.SyncController
    phase: running
    created: 2025-10-14T09:50:14Z
    updated: 2025-10-14T09:50:20Z
spec:
    synced: false
    epoch: 0
    syncDisabled: false
