FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/tiltyard && /opt/tiltyard/bin/pip install --no-cache-dir /source

FROM python:3.11-slim
COPY --from=build /opt/tiltyard /opt/tiltyard
RUN useradd --uid 10001 tiltyard && install -d -o tiltyard -m 700 /data
ENV PATH=/opt/tiltyard/bin:$PATH
USER 10001
# Unless they are given, the store and the host key are kept in /data, which outlives the container.
ENV TILTYARD_STORE=/data/tiltyard.db XDG_CONFIG_HOME=/data
VOLUME /data
WORKDIR /data
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=8s --start-period=10s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8765/healthz')"]
ENTRYPOINT ["tiltyard"]
CMD ["serve", "--host", "0.0.0.0"]
