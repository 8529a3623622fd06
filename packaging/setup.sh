# Sets a clone up: Qt's system libraries, fonts, and the locked Python packages in .venv.
# Source it with ROOT set to the clone. Each step does nothing if it has nothing to do.

VENV="$ROOT/.venv"
UV_VENV="$ROOT/build/uv"

# Each entry is what to look for, then the Debian and Ubuntu package that has it.
QT_LIBRARIES="
  libEGL.so.1=libegl1 libGL.so.1=libgl1 libglib-2.0.so.0=libglib2.0-0 libdbus-1.so.3=libdbus-1-3
  libfontconfig.so.1=libfontconfig1 libxkbcommon.so.0=libxkbcommon0"
X11_LIBRARIES="
  libxkbcommon-x11.so.0=libxkbcommon-x11-0 libxcb-cursor.so.0=libxcb-cursor0 libxcb-icccm.so.4=libxcb-icccm4
  libxcb-image.so.0=libxcb-image0 libxcb-keysyms.so.1=libxcb-keysyms1 libxcb-randr.so.0=libxcb-randr0
  libxcb-render-util.so.0=libxcb-render-util0 libxcb-shape.so.0=libxcb-shape0"
# The code of one letter each of Cyrillic, Arabic, Devanagari and Chinese.
FONT_LETTERS="0416=fonts-dejavu-core 0628=fonts-dejavu-core 0915=fonts-noto-core 4e2d=fonts-droid-fallback"
BUNDLE_PROGRAMS="g++=g++ make=make strip=binutils xz=xz-utils icuinfo=icu-devtools"
BUNDLE_FONT_FILES="
  dejavu/DejaVuSans.ttf=fonts-dejavu-core noto/NotoSansArabic-Regular.ttf=fonts-noto-core
  droid/DroidSansFallbackFull.ttf=fonts-droid-fallback"

say() { echo "$*" >&2; }

fail() {
  say "$*"
  exit 1
}

has_program() { command -v "$1" >/dev/null; }

has_library() { [[ "$(PATH="$PATH:/sbin:/usr/sbin" ldconfig -p 2>/dev/null)" == *"$1 "* ]]; }

has_font() { has_program fc-list && [ -n "$(fc-list ":charset=$1" file)" ]; }

has_font_file() { [ -f "/usr/share/fonts/truetype/$1" ]; }

has_python_headers() { [ -f "$(python -c "import sysconfig; print(sysconfig.get_path('include'))")/$1" ]; }

has_python() { python3 -c "import ensurepip, venv" 2>/dev/null; }

# missing TEST ENTRY...: prints the package of each entry that fails the test.
missing() {
  local test=$1 entry
  shift
  for entry in "$@"; do
    "$test" "${entry%%=*}" || echo "${entry#*=}"
  done
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install_system_packages PACKAGE...: fails, and says what to ask for, where it cannot.
install_system_packages() {
  [ $# -gt 0 ] || return 0
  if ! has_program apt-get; then
    say "Please install your system's versions of these Debian packages: $*"
    return 1
  fi
  if [ "$(id -u)" = 0 ] || has_program sudo; then
    say "Installing system packages: $*"
    as_root apt-get update -qq >&2 || say "Not every package list could be renewed."
    as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "$@" >/dev/null && return 0
  fi
  say "Please have an administrator run: apt-get install $*"
  return 1
}

missing_fonts() {
  missing has_program fc-list=fontconfig
  missing has_font $FONT_LETTERS
}

missing_for_bundle() {
  missing has_program $BUNDLE_PROGRAMS
  missing has_font_file $BUNDLE_FONT_FILES
  missing has_python_headers Python.h=python3-dev
}

set_up_system() {
  [ "$(uname -s)" = Linux ] || return 0 # other systems have all that Qt needs
  local needed wanted
  needed=$(
    missing has_library $QT_LIBRARIES
    [ -x "$UV_VENV/bin/uv" ] || has_python || echo python3 python3-venv ca-certificates
  )
  wanted=$({ missing has_library $X11_LIBRARIES && missing_fonts; } | sort -u)
  install_system_packages $needed $wanted && return 0
  [ -z "$needed" ] || fail "tbreader cannot start without: ${needed//$'\n'/ }"
  say "Going on without them. The window may not open under X11, and some names may show as boxes."
}

# Our own copy of uv, which also fetches a Python where the system's is too old.
uv() {
  if [ ! -x "$UV_VENV/bin/uv" ]; then
    has_python || fail "Please install Python 3, with its venv module, and run this again."
    python3 -m venv --clear "$UV_VENV"
    "$UV_VENV/bin/python" -m pip install --quiet --disable-pip-version-check uv >&2
  fi
  (cd "$ROOT" && UV_SYSTEM_CERTS=true "$UV_VENV/bin/uv" "$@")
}

set_up_python() {
  local stamp="$VENV/installed.cksum" wanted
  wanted=$({ echo "$ROOT" && cat "$ROOT/requirements.lock" "$ROOT/pyproject.toml"; } | cksum)
  if [ -x "$VENV/bin/python" ] && [ -f "$stamp" ] && [ "$(cat "$stamp")" = "$wanted" ]; then
    return 0
  fi
  say "Installing Python packages into $VENV. The first time, this takes a few minutes."
  [ -x "$VENV/bin/python" ] || uv venv --quiet --clear --seed --python ">=3.11" "$VENV"
  uv pip install --quiet --python "$VENV" --requirement requirements.lock --editable .
  echo "$wanted" >"$stamp"
}

set_up() {
  case "$(uname -s)" in
    MINGW* | MSYS* | CYGWIN*) fail "On Windows, follow 'By hand' in docs/installing.md." ;;
  esac
  set_up_system
  set_up_python
  export PATH="$VENV/bin:$PATH"
}
