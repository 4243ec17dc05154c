#!/usr/bin/env bash
# Installs the last commit in each way that the README offers, then tests every copy away from the checkout.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
installs=$(mktemp -d)
trap 'rm -rf "$installs"' EXIT
cd "$installs"

git clone --quiet "$checkout" source
package=$installs/$(npm pack --silent "$checkout" | tail -n 1)
quietly=(--no-audit --no-fund --prefer-offline --loglevel=error)
for kind in package git; do
  spec=$([ $kind = git ] && echo "git+file://$installs/source" || echo "$package")
  npm install --global --prefix "$installs/$kind-global" "${quietly[@]}" "$spec"
  mkdir "$kind-local" && echo '{}' > "$kind-local/package.json"
  (cd "$kind-local" && npm install "${quietly[@]}" "$spec")
done
rm -rf source

# Node and the system's own programs, so that no vendor CLI on this machine is found.
mkdir bare && ln -s "$(node -p process.execPath)" bare/node
cd "$checkout"
LEEWAY_TEST_INSTALLS=$installs LEEWAY_TEST_BARE_PATH=$installs/bare:/usr/bin:/bin node scripts/jest.mjs install "$@"
