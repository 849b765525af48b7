"""Turns OpenGL's cryptic failures into what to do about them."""

import platform
import sys

_INSTALLERS = {
    "debian": ("sudo apt-get install", "libegl1 libgl1 libgl1-mesa-dri", "libglx-mesa0"),
    "fedora": ("sudo dnf install", "mesa-libEGL mesa-libGL mesa-dri-drivers", "libX11"),
    "arch": ("sudo pacman -S", "mesa libglvnd", "libx11"),
    "suse": ("sudo zypper install", "Mesa-libEGL1 Mesa-libGL1 Mesa-dri", "libX11-6"),
    "alpine": ("sudo apk add", "mesa-egl mesa-gl mesa-dri-gallium", "libx11"),
}


def install_advice(*, window: bool = False) -> str:
    if sys.platform != "linux":
        advice = "install the current driver for your graphics card"
        return (
            advice
            if window
            else f"{advice}; a virtual machine or a remote desktop may have none, and needs none to step a board"
        )
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        release = {}
    family = f"{release.get('ID', '')} {release.get('ID_LIKE', '')}"
    command, headless, windowed = next(
        (installer for name, installer in _INSTALLERS.items() if name in family), _INSTALLERS["debian"]
    )
    return f"run `{command} {headless}{' ' + windowed if window else ''}`"


def explain(failure: Exception) -> str:
    """One sentence for a context that would not open."""
    text = " ".join(str(failure).split())
    if "not loaded" in text or "not found" in text or "cannot open shared" in text:
        return f"An OpenGL library is missing ({text}): {install_advice()}."
    return f"No driver offers OpenGL 3.3 ({text}): {install_advice()}."
