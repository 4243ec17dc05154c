FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build

FROM node:22-bookworm-slim
COPY --from=build /source/package.json /opt/leeway/
COPY --from=build /source/dist /opt/leeway/dist
RUN ln -s /opt/leeway/dist/leeway.js /usr/local/bin/leeway && install -d -o node -g node /data
USER node
ENV LEEWAY_HOME=/data
VOLUME /data
EXPOSE 7433
# The hub writes its own address and certificate to hub.json, so this is right with TLS and without.
HEALTHCHECK --interval=15s --timeout=10s --start-period=30s CMD ["leeway", "ready"]
CMD ["leeway", "hub", "--host", "0.0.0.0"]
