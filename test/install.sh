#!/usr/bin/env bash
# Installs the command outside the checkout, from a packed tarball and from the last commit, and runs it.
set -euo pipefail
checkout=$(git rev-parse --show-toplevel)
repository="git+file://$checkout#$(git rev-parse HEAD)"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

try() {
  local command=$1
  shift
  cd "$(mktemp -d -p "$scratch")"
  echo '{}' > package.json
  cp "$checkout/media/example.yaml" .
  npm install --silent --no-audit --no-fund "$@"
  "$command" check example.yaml | grep 'Checked 1 object'
  "$command" fit example.yaml --format json | grep '"verdict": "does-not-fit"'
}

(cd "$checkout" && npm pack --silent --pack-destination "$scratch" >/dev/null)
try node_modules/.bin/kubefit "$scratch"/kubefit-*.tgz
try node_modules/.bin/kubefit "$repository"
try "$scratch/global/bin/kubefit" --global --prefix "$scratch/global" "$repository"
