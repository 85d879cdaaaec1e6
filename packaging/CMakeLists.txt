# What `cmake --install` installs, as the components busbar and busbar-explorer. The scripts here make packages of them.
include(GNUInstallDirs)

# The scripts read the version from this file, so project() holds the only copy.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/version.txt" CONTENT "${PROJECT_VERSION}\n")

# busbar_install_program(PROGRAM DESCRIPTION). Windows shows the description in Task Manager and firewall prompts.
function(busbar_install_program program description)
    install(TARGETS ${program} COMPONENT ${program})
    install(FILES ../THIRD-PARTY-NOTICES.md DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/${program}" COMPONENT ${program})
    if(WIN32)
        configure_file(windows/program.rc.in ${program}.rc @ONLY)
        add_library(${program}_resources OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${program}.rc")
        set_target_properties(${program}_resources PROPERTIES AUTOMOC OFF LINKER_LANGUAGE CXX COMPILE_OPTIONS "")
        target_link_libraries(${program} PRIVATE ${program}_resources)
    endif()
    if(MINGW)
        target_sources(${program} PRIVATE windows/no_regex_jit.cpp)
    endif()
endfunction()

busbar_install_program(busbar "Busbar")
install(FILES ../README.md ../CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/busbar" COMPONENT busbar)
install(DIRECTORY ../docs DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/busbar" COMPONENT busbar)
install(DIRECTORY ../resources/sample DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/busbar/resources" COMPONENT busbar)

if(BUSBAR_EXPLORER)
    busbar_install_program(busbar-explorer "Busbar Explorer")
    if(WIN32) # Qt renames its main(), by a macro that the shared headers were compiled without.
        set_target_properties(busbar-explorer PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
    endif()
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME busbar-explorer)
    install(FILES ../resources/icons/LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/busbar-explorer"
        RENAME LICENSE.lucide)
    if(LINUX)
        set(metainfo local.busbar.Explorer.metainfo.xml)
        string(TIMESTAMP today %Y-%m-%d UTC)
        configure_file(linux/${metainfo}.in ${metainfo} @ONLY)
        install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${metainfo}" DESTINATION "${CMAKE_INSTALL_DATADIR}/metainfo")
        install(FILES linux/local.busbar.Explorer.desktop DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
        install(FILES ../resources/busbar.svg DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps")
    endif()
endif()
