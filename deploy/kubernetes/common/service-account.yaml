apiVersion: v1
kind: ServiceAccount
metadata:
  name: landfall
# Landfall never calls the Kubernetes API. Workload identity mounts a token of its own.
automountServiceAccountToken: false
