# Cross-compiles for 64-bit Windows with Debian's MinGW-w64, against the libraries that build-sdk installs.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

set(BUSBAR_WINDOWS_SDK "" CACHE PATH "The folder that build-sdk installed into")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES BUSBAR_WINDOWS_SDK)
list(APPEND CMAKE_FIND_ROOT_PATH "${BUSBAR_WINDOWS_SDK}" /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# moc and rcc come from Debian's own Qt, which has the same version.
set(QT_HOST_PATH /usr CACHE PATH "")
set(QT_HOST_PATH_CMAKE_DIR /usr/lib/x86_64-linux-gnu/cmake CACHE PATH "")
