# `busbar serve` in the place of Microsoft's Service Bus emulator. From the top of the repository:
#   docker build -t busbar -f packaging/docker/Dockerfile .
FROM debian:12 AS build
COPY . /src
RUN /src/dev package headless

FROM debian:12-slim
COPY --from=build /src/build/packages/busbar_*.deb /tmp/
# The slim image drops documents, and the licences are among them.
RUN echo 'path-include /usr/share/doc/busbar/*' >/etc/dpkg/dpkg.cfg.d/keep-busbar \
    && apt-get update \
    && apt-get install -y --no-install-recommends /tmp/busbar_*.deb ca-certificates \
    && rm -rf /tmp/busbar_*.deb /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --create-home --skel /dev/null busbar
COPY packaging/docker/entrypoint /usr/local/bin/entrypoint

USER 10001
# The default data folder becomes /data/busbar, where `docker exec NAME busbar keys` finds the broker too.
ENV XDG_DATA_HOME=/data LANG=C.UTF-8
EXPOSE 5672 5300 5671
HEALTHCHECK --interval=5s CMD ["busbar", "clock"]
ENTRYPOINT ["/usr/local/bin/entrypoint"]
