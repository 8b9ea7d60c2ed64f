#!/usr/bin/env bash
# The shells that completion is tested in, and the browser that the HTML page is tested in.
set -euo pipefail

missing=()
for program in zsh fish chromium; do
  command -v "$program" >/dev/null || missing+=("$program")
done
((${#missing[@]})) || exit 0

if ! command -v apt-get >/dev/null; then
  echo "The tests need these on the PATH: ${missing[*]}. Install them and run this again." >&2
  exit 1
fi
apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes -o DPkg::Lock::Timeout=300)
((EUID == 0)) || apt=(sudo "${apt[@]}")
"${apt[@]}" update
"${apt[@]}" install --no-install-recommends "${missing[@]}" fonts-dejavu-core
