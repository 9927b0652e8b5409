apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: landfall
resources: [../../common, job.yaml]
images:
  - {name: landfall, newName: registry.example.com/landfall, newTag: 0.1.0}
patches:
  - patch: |
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: landfall
        annotations: {azure.workload.identity/client-id: 00000000-0000-0000-0000-000000000002}
