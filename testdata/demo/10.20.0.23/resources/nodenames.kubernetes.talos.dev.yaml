metadata:
    namespace: k8s
    type: Nodenames.kubernetes.talos.dev
    id: nodename
    version: 1
    owner: k8s.NodenameController
    phase: running
    created: 2025-10-14T09:50:16Z
    updated: 2025-10-14T09:50:16Z
spec:
    nodename: orchard-worker-3
    hostnameVersion: "1"
    skipNodeRegistration: false
