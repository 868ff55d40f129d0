FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/explorer \
    && /opt/explorer/bin/pip install --no-cache-dir --constraint /source/scripts/constraints.txt /source \
    && /opt/explorer/bin/python -m descent_explorer.runtime

FROM python:3.13-slim
COPY --from=build /opt/explorer /opt/explorer
# NO_JOIN: a container's own address is of no use to a class. Set DESCENT_EXPLORER_PUBLIC_URL to show a QR code.
ENV PATH=/opt/explorer/bin:$PATH \
    DESCENT_EXPLORER_HOST=0.0.0.0 \
    DESCENT_EXPLORER_PORT=8000 \
    DESCENT_EXPLORER_NO_BROWSER=true \
    DESCENT_EXPLORER_NO_JOIN=true
USER 65534:65534
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=15s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['DESCENT_EXPLORER_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["descent-explorer"]
