# shellcheck shell=bash
# A private Wine on a private display, which end with the script that sources this.

WINE_DIR=$TARGET_DIR/wine

# Debian keeps Wine's own programs off the path, behind a wrapper that asks for 32-bit Wine.
PATH=$PATH:/usr/lib/wine
WINE=$(command -v wine64 || command -v wine) || fail "Wine is not installed."

# The overrides keep Wine from fetching Mono and Gecko, adding to the desktop's menus, and reaching
# the desktop's sound server. Its sound goes to ALSA's null device.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winepulse.drv='
export ALSA_CONFIG_PATH=$WINE_DIR/alsa.conf
export WINEPREFIX=$WINE_DIR/prefix WINEDEBUG=${WINEDEBUG:--all}
# Wine converts file names by the locale.
export LC_ALL=C.UTF-8

# Prints a path as a Windows program knows it.
windows_path() {
    local path
    path=$(realpath --canonicalize-missing "$1")
    echo "Z:${path//\//\\}"
}

start_wine() {
    local display
    mkdir -p "$WINE_DIR"
    echo 'pcm.!default { type null }' >"$ALSA_CONFIG_PATH"
    exec {display}< <(exec Xvfb -displayfd 1 -screen 0 800x600x24 -nolisten tcp -noreset)
    display_server=$!
    trap stop_wine EXIT
    read -r -u "$display" DISPLAY || fail "Xvfb did not start."
    export DISPLAY=:$DISPLAY
    unset WAYLAND_DISPLAY

    # The server stays until the end, which saves every program from starting it.
    mkdir -p "$WINEPREFIX"
    wineserver --kill || true
    wineserver --wait
    wineserver --persistent
    "$WINE" wineboot >"$WINE_DIR/wineboot.log" 2>&1 || fail "Wine did not start: see $WINE_DIR/wineboot.log"
    add_random_source
    hold_desktop
}

stop_wine() {
    wineserver --kill || true
    kill "$display_server"
}

# Rust's standard library imports ProcessPrng, which Windows 10 has and Wine 8 lacks.
add_random_source() {
    local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [[ -e $library ]] || x86_64-w64-mingw32-gcc -shared -x c -o "$library" - -ladvapi32 <<'END'
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) {
    return RtlGenRandom(data, size);
}
END
}

# Wine starts its desktop from the first program that needs one. It would inherit that program's
# pipes, and a test that reads them to their end would wait for ever.
hold_desktop() {
    local ready
    x86_64-w64-mingw32-gcc -x c -o "$WINE_DIR/desktop.exe" - <<'END'
#include <stdio.h>
#include <windows.h>

int main(void) {
    GetDesktopWindow();
    puts("ready");
    fflush(stdout);
    Sleep(INFINITE);
}
END
    exec {ready}< <(exec "$WINE" "$WINE_DIR/desktop.exe" 2>/dev/null)
    read -r -u "$ready" || fail "Wine's desktop did not start."
}
