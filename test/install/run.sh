#!/usr/bin/env bash
# Installs this checkout's package and its last commit's git URL, globally and not, then tests each copy away from it.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
command -v micromamba >/dev/null || {
  echo 'The install suite needs micromamba, to get a current Node from conda-forge.' >&2
  exit 1
}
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

# Each Node in a folder of its own, so that no vendor CLI beside it is found.
lts=$checkout/node_modules/.cache/node-lts
[[ -x $lts/bin/node ]] || micromamba create --yes --quiet --prefix "$lts" --channel conda-forge nodejs=24
mkdir this-node && ln -s "$(node -p process.execPath)" this-node/node
mkdir lts-node && ln -s "$lts/bin/node" lts-node/node
cd "$checkout"
LEEWAY_TEST_INSTALLS=$installs node scripts/jest.mjs install "$@"
