apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: landfall-dev
resources: [../../base]
images:
  - {name: landfall, newName: registry.example.com/landfall, newTag: 0.1.0}
patches:
  - patch: |
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: landfall
        annotations: {azure.workload.identity/client-id: 00000000-0000-0000-0000-000000000001}
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/args, value: [serve, --profile, dev]}
