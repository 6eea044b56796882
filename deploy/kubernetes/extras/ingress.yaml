# Lets pages and apps on the internet send events to the app "default", and reach nothing else.
# Put in your host and the Secret of its certificate. For another app, repeat the four paths with its name.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: rollcall-ingest
  namespace: rollcall
spec:
  tls:
    - hosts: [events.example.com]
      secretName: rollcall-tls
  rules:
    - host: events.example.com
      http:
        paths:
          - path: /v1/apps/default/events
            pathType: Exact
            backend: &rollcall
              service:
                name: rollcall
                port:
                  name: http
          - path: /v1/apps/default/identify
            pathType: Exact
            backend: *rollcall
          - path: /v1/apps/default/segment
            pathType: Prefix
            backend: *rollcall
          - path: /v1/apps/default/posthog
            pathType: Prefix
            backend: *rollcall
