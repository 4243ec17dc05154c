#!/usr/bin/env bash
# Runs a command where nothing but loopback can be reached.
set -euo pipefail

if [[ $(uname) != Linux ]] || ! command -v unshare >/dev/null; then
  echo 'This needs Linux with unshare (util-linux), for a loopback-only network.' >&2
  exit 1
fi
ip=$(PATH=$PATH:/usr/sbin:/sbin command -v ip) || {
  echo 'This needs ip (iproute2), to bring loopback up.' >&2
  exit 1
}

# Only root may make a network namespace, so anyone else becomes root in a user namespace.
isolate=(unshare --net)
[[ $(id -u) == 0 ]] || isolate+=(--map-root-user)

exec "${isolate[@]}" sh -c '"$0" link set lo up && exec "$@"' "$ip" "$@"
