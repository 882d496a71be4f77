metadata:
    namespace: default
    type: KubernetesUpgradeStatuses.omni.sidero.dev
    id: harbor
    version: 7
    owner: KubernetesUpgradeStatusController
    phase: running
    created: 2025-10-06T11:19:30Z
    updated: 2025-10-07T12:12:31Z
    labels:
        omni.sidero.dev/cluster: harbor
spec:
    phase: 1
    error: context deadline exceeded
    step: failed to pull "registry.k8s.io/kube-apiserver:v1.34.2"
    status: pre-pulling images (1/5)
    lastupgradeversion: 1.34.1
    currentupgradeversion: 1.34.2
