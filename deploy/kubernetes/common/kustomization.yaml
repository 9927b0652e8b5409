# What every way of running Landfall needs: an identity and a config.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [service-account.yaml]
configMapGenerator:
  # Its name has a hash, so a change restarts the pod.
  - name: landfall-settings
    files: [application.yaml]
  # Its name stays, so a change reaches the running pod.
  - name: landfall-sources
    files: [sources/erp.yaml]
    options: {disableNameSuffixHash: true}
