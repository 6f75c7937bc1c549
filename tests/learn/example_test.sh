#!/usr/bin/env bash
# Runs the example host program, and holds its picture against the engine's.
# Usage: example_test.sh ZOOM TEXEL REPOSITORY
set -euo pipefail
zoom=$1 texel=$2 kernel=$3/examples/zoom.cl chart=$3/images/chart.png
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

"$zoom" "$kernel" "$chart" zoomed.png 4 | grep '640x400 in .* ms'
"$texel" convert "$chart" -o expected.png --zoom 4 --filter bilinear --quiet
"$texel" diff zoomed.png expected.png --json >difference.json || true
grep -E '"max_error":[01](\.0)?,' difference.json

echo 'kernel void zoom() { misspelt; }' >broken.cl
if "$zoom" broken.cl "$chart" broken.png 4 2>error.log; then
  exit 1
fi
grep misspelt error.log
