#!/usr/bin/env bash
# Installs the command outside the checkout, from a packed tarball and from the last commit, and runs it.
set -euo pipefail
checkout=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

(cd "$checkout" && npm pack --silent --pack-destination "$scratch" >/dev/null)
for source in "$scratch"/kubefit-*.tgz "git+file://$checkout#$(git rev-parse HEAD)"; do
  project=$(mktemp -d -p "$scratch")
  cd "$project"
  echo '{}' > package.json
  cp "$checkout/media/example.yaml" .
  npm install --silent --no-audit --no-fund "$source"
  node_modules/.bin/kubefit check example.yaml | grep 'Checked 1 object'
  node_modules/.bin/kubefit fit example.yaml --format json | grep '"verdict": "does-not-fit"'
done
