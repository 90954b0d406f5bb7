FROM node:22-bookworm-slim AS node

FROM rust:1-bookworm AS build
COPY --from=node /usr/local /opt/node
ENV PATH=/opt/node/bin:$PATH
WORKDIR /source
COPY . .
RUN cargo build --release --locked --bin prose

FROM debian:bookworm-slim
# For reaching a sign-in provider.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
RUN useradd --system --uid 10001 prose && install -d -o prose -m 700 /data
COPY --from=build /source/target/release/prose /usr/local/bin/prose
USER prose
ENV PROSE_DATA=/data PROSE_LISTEN=0.0.0.0:7700
VOLUME /data
EXPOSE 7700
ENTRYPOINT ["prose"]
