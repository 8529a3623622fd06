#!/bin/sh
# Adds the bundle, where it now lies, to this user's application menu.
set -eu
folder=$(cd "$(dirname "$0")" && pwd)
menu="${XDG_DATA_HOME:-$HOME/.local/share}/applications"
mkdir -p "$menu"
escaped=$(printf '%s' "$folder" | sed 's/[&|\\]/\\&/g')
sed "s|@FOLDER@|$escaped|" "$folder/tbreader.desktop" >"$menu/tbreader.desktop"
echo "Added $menu/tbreader.desktop"
