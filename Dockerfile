# Untried: no container engine has built this file. Its commands have been run by hand; see docs/installing.md.
ARG NODE_IMAGE=node:24-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm pack && tar -xzf hearsay-audit-*.tgz && cp package-lock.json package/
# The optional packages are compilers and agent frameworks, which a built server never loads.
RUN cd package && npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM ${NODE_IMAGE}
COPY --from=build /source/package /opt/hearsay
RUN ln -s /opt/hearsay/dist/cli.js /usr/local/bin/hearsay && install -d -o node -g node -m 700 /data
ENV HOST=0.0.0.0 PORT=3000 HEARSAY_DATA_DIR=/data
USER node
WORKDIR /data
# The signing key is here even when the database is elsewhere.
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["hearsay"]
CMD ["serve"]
