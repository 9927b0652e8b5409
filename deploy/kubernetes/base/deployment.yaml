apiVersion: apps/v1
kind: Deployment
metadata:
  name: landfall
  labels: {app.kubernetes.io/name: landfall}
spec:
  # During a rollout two pods run, which is safe: one holds a table, and the other leaves it.
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: landfall, app.kubernetes.io/component: service}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: landfall
        app.kubernetes.io/component: service
        azure.workload.identity/use: "true"
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8080", prometheus.io/path: /q/metrics}
    spec:
      serviceAccountName: landfall
      # Otherwise the Service named landfall would add LANDFALL_ variables.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: landfall
          image: landfall
          args: [serve]
          env:
            - name: TEAMS_WEBHOOK_URL
              valueFrom:
                secretKeyRef: {name: landfall, key: teams-webhook-url, optional: true}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /q/health/started, port: http}
            periodSeconds: 2
            failureThreshold: 90
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
          resources:
            requests: {cpu: 250m, memory: 512Mi, ephemeral-storage: 2Gi}
            limits: {cpu: "2", memory: 768Mi, ephemeral-storage: 10Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # No subPath, which would keep changes from reaching the pod.
          volumeMounts:
            - {name: settings, mountPath: /config, readOnly: true}
            - {name: sources, mountPath: /config/sources, readOnly: true}
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: settings, configMap: {name: landfall-settings}}
        - {name: sources, configMap: {name: landfall-sources}}
        - {name: secrets, secret: {secretName: landfall}}
        - {name: tmp, emptyDir: {}}
