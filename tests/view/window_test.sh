#!/usr/bin/env bash
# Drives `texel view` in a real window, on an X server of its own, and checks the screen's pixels.
# Usage: window_test.sh TEXEL CHART.png
set -euo pipefail
texel=$1 chart=$2
cd "$(mktemp -d)"
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$PWD"' EXIT

# Runs a command until it succeeds, for up to a minute.
eventually() {
  local deadline=$((SECONDS + 60))
  until "$@" >last.log 2>&1; do
    if ((SECONDS > deadline)); then
      echo "never true: $*: $(cat last.log)" >&2
      exit 1
    fi
    sleep 0.1
  done
}

# Xvfb keeps its screen in a file that ends with the pixels, as blue, green, red and a spare byte.
screen_shows() {
  local pixels=$((640 * 400))
  { printf 'P6 640 400 255\n'
    tail -c $((4 * pixels)) Xvfb_screen0 | perl -0777 -pe 's/(.)(.)(.)./$3$2$1/gs'
  } >screen.ppm
  "$texel" diff screen.ppm "$1"
}

expect_screen() {
  "$texel" convert "$chart" -o expected.png --overwrite --quiet --filter nearest "$@"
  eventually screen_shows expected.png
}

if DISPLAY='' "$texel" view "$chart" 2>error.log; then
  exit 1
fi
grep 'no display.*DISPLAY is not set' error.log

Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 640x400x24 -fbdir . -nocursor >display &
eventually test -s display
DISPLAY=:$(<display) XDG_RUNTIME_DIR=$PWD
export DISPLAY XDG_RUNTIME_DIR

"$texel" view "$chart" --window 640x400 --filter nearest &
viewer=$!
eventually xdotool search --onlyvisible --name 'chart.png - texel' windowfocus --sync
xdotool key h
expect_screen

# Four notches double the size about the pointer.
xdotool mousemove 200 300 click --repeat 4 4
expect_screen --resize 200% --crop 640x400+200+300

xdotool mousedown 1 mousemove 260 340 mouseup 1
expect_screen --resize 200% --crop 640x400+140+260

xdotool key s
eventually "$texel" diff chart-view-1.png expected.png

# Side by side, the new half shows the middle of that view.
xdotool key v
"$texel" convert expected.png -o middle.png --quiet --crop 318x400+161+0
right_half_shows() {
  screen_shows expected.png || true
  "$texel" convert screen.ppm -o right.png --overwrite --quiet --crop 318x400+322+0
  "$texel" diff right.png "$1"
}
eventually right_half_shows middle.png

# The pointer alone, with no button held, moves the outline of the pixel under it.
outline_is_at() {
  screen_shows expected.png || true
  "$texel" convert screen.ppm -o spot.ppm --overwrite --quiet --crop "1x1+$1"
  [[ $(tail -c 3 spot.ppm | od -An -tu1 | xargs) == '255 217 0' ]]
}
xdotool key v key 0 key h mousemove 0 0 click --repeat 16 4
xdotool mousemove 330 200
eventually outline_is_at 320+200

xdotool key q
wait "$viewer"
