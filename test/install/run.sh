#!/usr/bin/env bash
# Installs this checkout's package and its last commit's git URL, globally and not, then tests each copy away from it.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
installs=$(mktemp -d)
trap 'rm -rf "$installs"' EXIT
cd "$installs"

git clone --quiet "$checkout" source
package=$installs/$(npm pack --silent "$checkout" | tail -n 1)
quietly=(--no-audit --no-fund --prefer-offline --loglevel=error)

# Installs $2 into $1-global and $1-local side by side, since a git URL is built once for each.
install_both() {
  mkdir "$1-local" && echo '{}' > "$1-local/package.json"
  # npm's own warning suggests --allow-scripts, which must not reach the install inside the build.
  npm install --global --allow-scripts=leeway --prefix "$installs/$1-global" "${quietly[@]}" "$2" &
  (cd "$1-local" && npm install "${quietly[@]}" "$2")
  wait $!
}
install_both package "$package"
install_both git "git+file://$installs/source"
rm -rf source

# Node and the system's own programs, so that no vendor CLI on this machine is found.
mkdir bare && ln -s "$(node -p process.execPath)" bare/node
cd "$checkout"
LEEWAY_TEST_INSTALLS=$installs LEEWAY_TEST_BARE_PATH=$installs/bare:/usr/bin:/bin node scripts/jest.mjs install "$@"
