apiVersion: v1
kind: Service
metadata:
  name: landfall
  labels: {app.kubernetes.io/name: landfall}
spec:
  selector: {app.kubernetes.io/name: landfall, app.kubernetes.io/component: service}
  ports:
    - {name: http, port: 8080, targetPort: http}
