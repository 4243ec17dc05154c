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

# Only root may make a network namespace, so anyone else becomes root in a user namespace.
isolate=(unshare --net)
[[ $(id -u) == 0 ]] || isolate+=(--map-root-user)

cd "$here/../.."
export PATH=$here/node_modules/.bin:$PATH
exec "${isolate[@]}" sh -c '"$0" link set lo up && exec "$@"' "$ip" node scripts/jest.mjs harness -i "$@"
