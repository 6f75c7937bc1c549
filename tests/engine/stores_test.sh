#!/usr/bin/env bash
# Has Oclgrind count what a GPU's separable filters store: one launch, at most 1.1 times the
# result's bytes, in fewer stores than it has pixels.
#
#   stores_test.sh OCLGRIND TEXEL IMAGE
set -euo pipefail
oclgrind=$1 texel=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# An odd width leaves a part of a quad in each row.
width=149 height=9
"$texel" convert -q "$3" -o "$work/in.ppm" --resize "${width}x$height!"
"$texel" convert -q "$3" -o "$work/large.ppm" --resize 300x20!

check() {
  "$oclgrind" --inst-counts "$texel" convert -q --overwrite "$work/$1" -o "$work/out.ppm" "${@:2}" |
    tr -d ',(' | awk -v pixels=$((width * height)) -v what="${*:2}" '
      /^Instructions executed/ { ++launches }
      /- store global/ { stores += $1; bytes += $5 }
      END { print what ":", launches, "launches,", stores, "stores,", bytes, "bytes"
            exit !(launches == 1 && stores < pixels && bytes >= 3 * pixels && bytes <= 3.3 * pixels) }'
}

check large.ppm --resize "${width}x$height!"
for operation in blur sharpen box erode dilate; do
  check in.ppm "--$operation" 2
done
