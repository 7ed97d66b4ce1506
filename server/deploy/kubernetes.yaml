apiVersion: apps/v1
kind: Deployment
metadata:
  name: hanoi
spec:
  replicas: 2
  selector:
    matchLabels: {app: hanoi}
  template:
    metadata:
      labels: {app: hanoi}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15  # over the preStop pause and the grace together
      containers:
        - name: server
          image: hanoi-stream:0.5.0  # built from the Dockerfile; name your own registry
          env:
            # Kubernetes' gRPC probes do not speak TLS: leave that to an ingress or a mesh.
            - {name: HANOI_SERVER_PLAINTEXT, value: "true"}
            - {name: HANOI_SERVER_HTTP_LISTEN, value: "0.0.0.0:8000"}
            - {name: HANOI_SERVER_METRICS_LISTEN, value: "0.0.0.0:9090"}
            - {name: HANOI_SERVER_MAX_STREAMS, value: "128"}
            - {name: HANOI_SERVER_GRACE, value: "5"}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8000}
            - {name: metrics, containerPort: 9090}
          readinessProbe:
            grpc: {port: 50051}
            periodSeconds: 3
            timeoutSeconds: 2
          livenessProbe:
            grpc: {port: 50051}
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # Keep serving until the pod's address has left DNS and the proxies.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: "1", memory: 256Mi}
            limits: {memory: 1Gi}  # see the sizing rule in docs/operating.md
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
# Headless, so that the name resolves to every replica and the client balances over them.
apiVersion: v1
kind: Service
metadata:
  name: hanoi
spec:
  clusterIP: None
  selector: {app: hanoi}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
---
# The page and the HTTP routes, for an ingress to point at.
apiVersion: v1
kind: Service
metadata:
  name: hanoi-http
spec:
  selector: {app: hanoi}
  ports:
    - {name: http, port: 80, targetPort: http}
