# Sourced by the other scripts, from the project's root. Installs only what is missing, and says so first.

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# need_packages "DEBIAN NAMES" "FEDORA NAMES" "ARCH NAMES"
need_packages() {
    [ "$(uname)" = Linux ] || return 0
    local name missing=()
    if command -v apt-get >/dev/null; then
        for name in $1; do
            dpkg-query -W -f '${Status}\n' "$name" 2>/dev/null | grep -q 'ok installed' || missing+=("$name")
        done
        [ ${#missing[@]} = 0 ] && return 0
        echo "Installing with apt-get: ${missing[*]}" >&2
        as_root apt-get update -qq >&2 || echo "apt-get update failed; trying with the lists at hand." >&2
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
    elif command -v dnf >/dev/null; then
        for name in $2; do rpm -q --whatprovides "$name" >/dev/null || missing+=("$name"); done
        [ ${#missing[@]} = 0 ] && return 0
        echo "Installing with dnf: ${missing[*]}" >&2
        as_root dnf install -y "${missing[@]}" >&2
    elif command -v pacman >/dev/null; then
        for name in $3; do pacman -Q "$name" >/dev/null 2>&1 || missing+=("$name"); done
        [ ${#missing[@]} = 0 ] && return 0
        echo "Installing with pacman: ${missing[*]}" >&2
        as_root pacman -S --noconfirm "${missing[@]}" >&2
    else
        echo "This script does not know your package manager. It needs what Debian calls: $1" >&2
    fi
}

need_opengl() {
    need_packages "libegl1 libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri" \
        "mesa-libEGL mesa-libGL mesa-dri-drivers" "mesa libglvnd"
}

need_virtual_screen() {
    need_packages "xvfb xauth" "xorg-x11-server-Xvfb xorg-x11-xauth" "xorg-server-xvfb xorg-xauth"
}

need_uv() {
    PATH="$PATH:$PWD/.tools/bin"
    uv --version >/dev/null 2>&1 && return 0
    python3 -c 'import ensurepip' 2>/dev/null || need_packages "python3 python3-venv" python3 python
    echo "Installing uv into .tools/" >&2
    python3 -m venv .tools
    .tools/bin/pip install --quiet uv >&2
    PATH="$PWD/.tools/bin:$PATH"
}
