metadata:
    namespace: perf
    type: MemoryStats.perf.talos.dev
    id: latest
    version: 246
    owner: perf.StatsController
    phase: running
    created: 2025-10-14T09:50:14Z
    updated: 2025-10-14T10:02:14Z
spec:
    total: 8071524
    used: 3906278
    available: 5667458
    buffers: 3120
    cached: 1710448
    swapTotal: 0
    swapFree: 0
