busbar_headers(widget_headers LINK Qt6::Widgets nlohmann_json::nlohmann_json
    HEADERS ${BUSBAR_COMMON_HEADERS} <QtWidgets>)

add_library(busbar_ui STATIC)
busbar_sources(busbar_ui FOLDERS . HEADERS widget_headers)
target_include_directories(busbar_ui PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(busbar_ui
    PUBLIC busbar_client busbar_rules busbar_topology Qt6::Widgets QScintilla::QScintilla
    PRIVATE Qt6::Network Qt6Keychain::Qt6Keychain ZLIB::ZLIB)
busbar_resources(busbar_ui sample/*.json)
busbar_icons(busbar_ui *.svg icons/*.svg)
