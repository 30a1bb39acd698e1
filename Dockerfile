FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked
# `doctor` downloads the embedding model, checks its checksum, and runs it once.
RUN XDG_CACHE_HOME=/cache PRECEDENT_DB=/tmp/check.db target/release/precedent doctor \
    && chmod -R a+rX /cache

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home precedent \
    && install -d -o precedent /data
COPY --from=build /source/target/release/precedent /usr/local/bin/
COPY --from=build /cache /cache
ENV XDG_CACHE_HOME=/cache PRECEDENT_DB=/data/memory.db PORT=7411
USER 10001
VOLUME /data
EXPOSE 7411
CMD ["sh", "-c", "exec precedent serve --listen \"0.0.0.0:$PORT\""]
