# Build it from a folder that holds a release's deb package: docker build -f Dockerfile -t planblame dist
FROM debian:13-slim
ARG TARGETARCH
COPY planblame_*_linux_${TARGETARCH}.deb /tmp/planblame.deb
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git /tmp/planblame.deb \
  && rm -rf /var/lib/apt/lists/* /tmp/planblame.deb
WORKDIR /repository
ENTRYPOINT ["/usr/bin/planblame"]
