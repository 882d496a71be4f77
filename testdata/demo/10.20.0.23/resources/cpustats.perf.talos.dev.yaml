metadata:
    namespace: perf
    type: CPUStats.perf.talos.dev
    id: latest
    version: 25
    owner: perf.StatsController
    phase: running
    created: 2025-10-14T09:50:14Z
    updated: 2025-10-14T10:02:14Z
spec:
    processRunning: 1
    processBlocked: 0
