apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: policy}
webhooks:
  - name: validate.policy.example.org
    clientConfig: {url: "https://127.0.0.1:9443/validate"}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
    admissionReviewVersions: [v1]
    sideEffects: None
