# One run shared by four pods, as for a large first load.
apiVersion: batch/v1
kind: Job
metadata:
  name: landfall
spec:
  completionMode: Indexed
  # These two and the count after --shard must be equal.
  completions: 4
  parallelism: 4
  # Enough tries to outlast the claim of a pod that has died. With --wait, a table that is still held is a failure.
  backoffLimitPerIndex: 8
  template:
    metadata:
      labels:
        app.kubernetes.io/name: landfall
        app.kubernetes.io/component: job
        azure.workload.identity/use: "true"
    spec:
      serviceAccountName: landfall
      restartPolicy: Never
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
          args: [run, --wait, --shard, auto/4]
          env:
            - name: TEAMS_WEBHOOK_URL
              valueFrom:
                secretKeyRef: {name: landfall, key: teams-webhook-url, optional: true}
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
