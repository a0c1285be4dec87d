#!/bin/sh
# Installs what the tests need besides Python packages: Redis, a browser, promtool, and OpenCV's libraries.
set -eu

missing=""
command -v redis-server >/dev/null || missing="$missing redis-server"
command -v chromium >/dev/null || missing="$missing chromium"
command -v promtool >/dev/null || missing="$missing prometheus"
if [ "$(uname)" = Linux ]; then
    /sbin/ldconfig -p | grep -q 'libGL\.so\.1' || missing="$missing libgl1"
    /sbin/ldconfig -p | grep -q 'libglib-2\.0\.so\.0' || missing="$missing libglib2.0-0"
fi
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "Install these with your package manager, then run make again:$missing" >&2
    exit 1
fi
echo "Installing:$missing"
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
$sudo apt-get update -qq
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
