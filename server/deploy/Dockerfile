# From the top of the repository: docker build -f server/deploy/Dockerfile -t hanoi-stream:0.5.0 .
FROM python:3.13-slim

COPY pyproject.toml README.md /src/
COPY core /src/core
COPY proto /src/proto
COPY server /src/server
COPY client /src/client
RUN pip install --no-cache-dir '/src[arrow,web]'

# The server will not start on these addresses until it is given HANOI_SERVER_TLS_CERT and
# HANOI_SERVER_TLS_KEY, or HANOI_SERVER_PLAINTEXT=true.
ENV HANOI_SERVER_LISTEN=0.0.0.0:50051
ENV HANOI_SERVER_HTTP_LISTEN=0.0.0.0:8000
ENV HANOI_SERVER_LOG_FORMAT=json
EXPOSE 50051 8000
USER 10001:10001
ENTRYPOINT ["hanoi-server"]
