#!/usr/bin/env bash
# Runs the real vendor CLIs against our mocks, where nothing but loopback can be reached.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

if [[ $(uname) != Linux ]] || ! command -v unshare >/dev/null; then
  echo 'The harness suite needs Linux with unshare (util-linux), for a loopback-only network.' >&2
  exit 1
fi
ip=$(PATH=$PATH:/usr/sbin:/sbin command -v ip) || {
  echo 'The harness suite needs ip (iproute2), to bring loopback up.' >&2
  exit 1
}

installed=$here/node_modules/.installed-lock.json
if ! cmp -s "$here/package-lock.json" "$installed"; then
  (cd "$here" && npm ci --no-audit --no-fund)
  cp "$here/package-lock.json" "$installed"
fi

isolate=(unshare --net)
suite=(node scripts/jest.mjs harness -i "$@")
if [[ $(id -u) != 0 ]]; then
  # Root in a user namespace may set up the network. The suite then runs under the user's own id again,
  # because Codex's sandbox keeps a folder in /tmp that is named after it.
  isolate+=(--map-root-user)
  suite=(unshare --map-user="$(id -u)" --map-group="$(id -g)" "${suite[@]}")
fi

cd "$here/../.."
export PATH=$here/node_modules/.bin:$PATH
exec "${isolate[@]}" sh -c '"$0" link set lo up && exec "$@"' "$ip" "${suite[@]}"
