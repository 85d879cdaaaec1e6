# Compiler settings, and the functions that every folder uses to declare its target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTORCC ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${BUSBAR_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

if(MSVC)
    add_compile_options(/W4 /utf-8 /bigobj)
else()
    # Aggregates are routinely built from their leading fields only. One -fPIC for libraries and programs alike
    # lets them share a precompiled header.
    add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<NOT:$<PLATFORM_ID:Windows>>:-fPIC>)
    # GCC takes the source files of a unity build for headers.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    # In a coroutine, GCC 12's straight-line vectoriser can pack two values before it has loaded them.
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        add_compile_options(-fno-tree-slp-vectorize)
    endif()
    string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()
if(MINGW)
    # Unity builds outgrow the usual object format, and the limits on nesting assume Linux's 8 MiB of stack.
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
    add_link_options(LINKER:--stack,8388608)
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # These settings let checkouts in different folders share results, precompiled headers included.
    set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1
        CCACHE_DEPEND=1 CCACHE_INODECACHE=1
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime "${CCACHE_PROGRAM}")
endif()

# busbar_headers(NAME LINK libraries... HEADERS headers...): third-party headers, compiled once for many targets.
function(busbar_headers name)
    cmake_parse_arguments(arg "" "" "LINK;HEADERS" ${ARGN})
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/${name}.cpp" CONTENT "")
    add_library(${name} OBJECT "${PROJECT_BINARY_DIR}/${name}.cpp")
    set_target_properties(${name} PROPERTIES AUTOMOC OFF)
    target_link_libraries(${name} PRIVATE ${arg_LINK})
    target_precompile_headers(${name} PRIVATE ${arg_HEADERS})
endfunction()

set(BUSBAR_COMMON_HEADERS <algorithm> <chrono> <deque> <functional> <map> <memory> <optional> <set> <span> <variant>
    <QDateTime> <QHash> <QObject> <QPointer> <QRegularExpression> <QTimer> <QUrl> <QUuid> <nlohmann/json.hpp>)
busbar_headers(core_headers LINK Qt6::Core nlohmann_json::nlohmann_json HEADERS ${BUSBAR_COMMON_HEADERS})

# busbar_sources(TARGET FOLDERS folders... [HEADERS precompiled]): adds every source file below the folders.
function(busbar_sources target)
    cmake_parse_arguments(arg "" "HEADERS" "FOLDERS" ${ARGN})
    foreach(folder IN LISTS arg_FOLDERS)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")
        target_sources(${target} PRIVATE ${sources})
        # A unity build compiles each folder as one file, as the linter does.
        foreach(source IN LISTS sources)
            cmake_path(GET source PARENT_PATH parent)
            cmake_path(NORMAL_PATH parent)
            cmake_path(RELATIVE_PATH parent BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
            string(MAKE_C_IDENTIFIER "${parent}" group)
            set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
        endforeach()
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    if(NOT arg_HEADERS)
        set(arg_HEADERS core_headers)
    endif()
    target_precompile_headers(${target} REUSE_FROM ${arg_HEADERS})
endfunction()

# busbar_resources(TARGET patterns...): compiles in the matching files of resources/, as ":/openapi/control.json".
function(busbar_resources target)
    list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/resources/")
    file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    if(files)
        qt_add_resources(${target} ${target}_files BASE "${PROJECT_SOURCE_DIR}/resources" PREFIX / FILES ${files})
    endif()
endfunction()

# busbar_icons(TARGET patterns...): draws the matching SVG files of resources/ and compiles them in, as ":/busbar.png".
# The usual icon sizes divide 192, so they scale down exactly.
function(busbar_icons target)
    find_program(RSVG_CONVERT_PROGRAM rsvg-convert REQUIRED)
    set(resources "${PROJECT_SOURCE_DIR}/resources")
    set(drawn "${CMAKE_CURRENT_BINARY_DIR}/drawn")
    list(TRANSFORM ARGN PREPEND "${resources}/")
    file(GLOB names RELATIVE "${resources}" CONFIGURE_DEPENDS ${ARGN})
    foreach(name IN LISTS names)
        string(REPLACE .svg .png picture "${name}")
        add_custom_command(OUTPUT "${drawn}/${picture}" DEPENDS "${resources}/${name}" VERBATIM
            COMMAND "${RSVG_CONVERT_PROGRAM}" --width 192 --output "${drawn}/${picture}" "${resources}/${name}")
        list(APPEND pictures "${drawn}/${picture}")
    endforeach()
    qt_add_resources(${target} ${target}_icons BASE "${drawn}" PREFIX / FILES ${pictures})
endfunction()

# busbar_layer(NAME [PUBLIC libraries...] [PRIVATE libraries...]): the library busbar_NAME, from broker/NAME.
# Its headers are reachable as "NAME/file.h" only from targets that link it, so the build enforces the layers.
function(busbar_layer name)
    set(folder "${PROJECT_SOURCE_DIR}/broker/${name}")
    set(include_root "${PROJECT_BINARY_DIR}/include/${name}")
    file(MAKE_DIRECTORY "${include_root}")
    file(CREATE_LINK "${folder}" "${include_root}/${name}" RESULT link_error SYMBOLIC)
    if(link_error) # Windows without developer mode has no symbolic links.
        set(include_root "${PROJECT_SOURCE_DIR}/broker")
    endif()
    add_library(busbar_${name} STATIC)
    set_target_properties(busbar_${name} PROPERTIES LINKER_LANGUAGE CXX)
    busbar_sources(busbar_${name} FOLDERS "${folder}")
    target_include_directories(busbar_${name} PUBLIC "${include_root}")
    target_link_libraries(busbar_${name} ${ARGN})
endfunction()
