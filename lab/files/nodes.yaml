apiVersion: v1
kind: Node
metadata: {name: talos-worker-1}
status: {allocatable: {cpu: 2, memory: 4Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: talos-worker-2}
status: {allocatable: {cpu: 2, memory: 4Gi, pods: 110}}
