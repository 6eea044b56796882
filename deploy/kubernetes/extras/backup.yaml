# Backs up every app each night, and keeps two weeks of files. The Secret needs one key in ROLLCALL_AUTH_BACKUP_KEYS.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: rollcall-backup
  namespace: rollcall
spec:
  schedule: "17 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 1001
            runAsGroup: 1001
            fsGroup: 1001
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: backup
              image: curlimages/curl:8.11.1
              workingDir: /backups
              env:
                - name: ROLLCALL
                  value: http://rollcall
                - name: KEY
                  valueFrom:
                    secretKeyRef:
                      name: rollcall-secrets
                      key: ROLLCALL_AUTH_BACKUP_KEYS
              command: [sh, -euc]
              args:
                - |
                  get() { curl --fail --silent --show-error --retry 3 --oauth2-bearer "$KEY" "$@"; }
                  apps=`get "$ROLLCALL/v1/apps"`
                  for app in `echo "$apps" | grep -o '[[,]{"name":"[^"]*"' | cut -d'"' -f4`; do
                    get --output unfinished "$ROLLCALL/v1/apps/$app/backup"
                    gzip -t <unfinished
                    mv unfinished "$app.`date -u +%F`.rollcall.gz"
                  done
                  # Only a run that has saved every app gets this far.
                  find . -maxdepth 1 -name '*.rollcall.gz' -mtime +13 -delete
              resources:
                requests:
                  cpu: 50m
                  memory: 64Mi
                limits:
                  memory: 64Mi
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: backups
                  mountPath: /backups
          volumes:
            - name: backups
              persistentVolumeClaim:
                claimName: rollcall-backups
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: rollcall-backups
  namespace: rollcall
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 20Gi
