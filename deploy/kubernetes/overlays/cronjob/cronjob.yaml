# Lands every table once on each tick, in place of the service. Routes' own schedules play no part.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: landfall
spec:
  schedule: "*/15 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # Landfall has retried what may pass, and the next tick is the next try.
      backoffLimit: 0
      # Otherwise one run that hangs would keep all later ones from starting. A load that is cut off resumes.
      activeDeadlineSeconds: 21600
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
              args: [run]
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
