"""The moderngl-window window, and the translation of its events."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from gol_gpu.gpu import contexts
from gol_gpu.gpu.remedies import install_advice
from gol_gpu.model.errors import DeviceError
from gol_gpu.render.camera import Pixel

SIZE = 1280, 720
LEFT_BUTTON = 1
_KEY_NAMES = ("Enter", "Space", "Tab", "Delete", "Escape", "Left", "Right", "Up", "Down", "F1", "F2", "F11")


@contextmanager
def open_window() -> Iterator["Window"]:
    if sys.platform == "linux":
        if os.environ.get("DISPLAY"):
            os.environ.setdefault("PYGLFW_LIBRARY_VARIANT", "x11")  # Wayland desktops work through XWayland
        elif not os.environ.get("WAYLAND_DISPLAY"):
            raise DeviceError("There is no display for the viewer (DISPLAY is not set); `gol-gpu run` needs none.")
    contexts.unbind_headless()
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("ignore")
        warnings.filterwarnings("always", module="glfw")  # it reports its errors as warnings
        try:
            window = Window()
        except Exception as failure:  # glfw, moderngl-window and glcontext each fail in their own way
            reason = " ".join(str(complaints[0].message if complaints else failure).split())
            if "open display" in reason:
                raise DeviceError(f"The display {os.environ.get('DISPLAY')} does not answer; check DISPLAY.") from None
            raise DeviceError(f"No OpenGL 3.3 window would open ({reason}): {install_advice(window=True)}.") from None
    try:
        yield window
    finally:
        window.close()


class Window:
    """Positions are in the framebuffer's pixels, from the top left."""

    def __init__(self) -> None:
        import glfw
        from moderngl_window.context.glfw.window import Window as GlfwWindow

        self._glfw = glfw
        self._window: Any = GlfwWindow(title="gol-gpu", size=SIZE, gl_version=(3, 3), vsync=True, samples=0)
        self._window.exit_key = self._window.fullscreen_key = None
        self._handle = self._window._window
        self.device = contexts.adopt_window(self._window.ctx)
        self._key_names = {getattr(glfw, f"KEY_{name.upper()}"): name for name in _KEY_NAMES}
        self._key_names[glfw.KEY_KP_ENTER] = "Enter"
        self._has_moved = False
        self.is_damaged = True  # the system has lost what was drawn
        glfw.set_window_refresh_callback(self._handle, lambda _: setattr(self, "is_damaged", True))

    def listen(
        self,
        *,
        key: Callable[[str, bool], None],
        move: Callable[[Pixel], None],
        button: Callable[[int, bool], None],
        scroll: Callable[[float], None],
    ) -> None:
        glfw, window = self._glfw, self._window

        def on_key(_: object, code: int, scancode: int, action: int, modifiers: int) -> None:
            name = self._key_names.get(code)
            if modifiers & (glfw.MOD_CONTROL | glfw.MOD_SUPER):
                letter = "5" if code == glfw.KEY_5 else glfw.get_key_name(code, scancode)
                name = f"Ctrl+{letter.upper()}" if letter else None
            if name and action != glfw.RELEASE and not modifiers & glfw.MOD_ALT:
                key(name, action == glfw.REPEAT)

        def on_move(x: float, y: float, *_: float) -> None:
            self._has_moved = True
            ratio = self.size[0] / max(glfw.get_window_size(self._handle)[0], 1)
            move((x * ratio, y * ratio))

        def on_press(x: float, y: float, which: int) -> None:
            # (x, y) is where the pointer is by now; the last move says where it was at the press.
            if not self._has_moved:
                on_move(x, y)
            button(which, True)

        def on_scroll(_: float, notches: float) -> None:
            if not self._has_moved:
                on_move(*glfw.get_cursor_pos(self._handle))
            scroll(notches)

        # Straight from glfw, because moderngl-window drops the Command key.
        glfw.set_key_callback(self._handle, on_key)
        window.unicode_char_entered_func = lambda character: key(character, False)
        window.mouse_position_event_func = window.mouse_drag_event_func = on_move
        window.mouse_press_event_func = on_press
        window.mouse_release_event_func = lambda x, y, which: button(which, False)
        window.mouse_scroll_event_func = on_scroll

    @property
    def size(self) -> tuple[int, int]:
        """From glfw, because moderngl-window's goes stale."""
        width, height = self._glfw.get_framebuffer_size(self._handle)
        return width, height

    @property
    def ui_scale(self) -> float:
        return float(self._glfw.get_window_content_scale(self._handle)[0]) or 1.0

    @property
    def is_closing(self) -> bool:
        return bool(self._window.is_closing)

    def set_title(self, title: str) -> None:
        if title != self._window.title:
            self._window.title = title

    def set_fullscreen(self, wanted: bool) -> None:
        if wanted != self._window.fullscreen:
            self._window.fullscreen = wanted

    def wait(self, seconds: float) -> None:
        """Handles input, sleeping this long at most if there is none."""
        if seconds > 0:
            self._glfw.wait_events_timeout(seconds)
        else:
            self._glfw.poll_events()

    def present(self) -> None:
        self.is_damaged = False
        self._glfw.swap_buffers(self._handle)

    def close(self) -> None:
        contexts.forget_window()
        self._window.destroy()
