#!/usr/bin/env bash
# Runs the example host programs, and holds their pictures against the engine's.
# Usage: example_test.sh ZOOM LESSON_PROGRAMS TEXEL REPOSITORY
set -euo pipefail
zoom=$1 programs=$2 texel=$3 kernels=$4/kernels/lessons
zoom_kernel=$4/examples/zoom.cl chart=$4/images/chart.png
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

within_one_level() {
  "$texel" diff "$1" "$2" --json >difference.json || true
  grep -E '"max_error":[01](\.0)?,' difference.json
}

# Passes if a command fails and its message has the pattern.
fails_naming() {
  if "${@:2}" 2>error.log; then
    exit 1
  fi
  grep "$1" error.log
}

lesson() { "$programs" "$1" "$kernels/${1//-/_}.cl" >said.txt; }

"$zoom" "$zoom_kernel" "$chart" zoomed.png 4 | grep '640x400 in .* ms'
"$texel" convert "$chart" -o expected.png --zoom 4 --filter bilinear --quiet
within_one_level zoomed.png expected.png

echo 'kernel void zoom() { misspelt; }' >broken.cl
fails_naming misspelt "$zoom" broken.cl "$chart" broken.png 4
grep CL_BUILD_PROGRAM_FAILURE error.log
fails_naming 'clCreateKernel failed with CL_INVALID_KERNEL_NAME' "$programs" samplers "$zoom_kernel"
fails_naming 'cannot read samplers.cl' "$programs" samplers

lesson image-vs-buffer
within_one_level by-image.ppm by-buffer.ppm
lesson float4
grep 'BGRA UNORM_INT8: 0 0.501961 1 0.2' said.txt
grep 'UNSIGNED_INT8: 255 128 0 51' said.txt
lesson events
grep 'is 100, and should be 100' said.txt
lesson reduce-and-scan
grep 'is 2147516416, and should be 2147516416' said.txt
for name in samplers offsets scale-and-zoom work-groups; do
  lesson "$name"
  "$texel" info "$(sed -n 's/^wrote //p' said.txt)" | grep '8-bit RGB'
done
