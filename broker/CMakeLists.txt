# A layer may use only the layers it links. docs/architecture.md draws the same picture.
busbar_layer(model PUBLIC Qt6::Core nlohmann_json::nlohmann_json)
target_compile_definitions(busbar_model PRIVATE BUSBAR_VERSION="${PROJECT_VERSION}")

busbar_layer(rules PUBLIC busbar_model PRIVATE Boost::headers)

busbar_layer(topology PUBLIC busbar_model PRIVATE busbar_atom busbar_rules)

busbar_layer(atom PUBLIC busbar_model)

busbar_layer(engine PUBLIC busbar_model PRIVATE busbar_rules)

busbar_layer(store PUBLIC busbar_engine PRIVATE Qt6::Sql)

busbar_layer(access PUBLIC busbar_engine)

busbar_layer(amqp PUBLIC busbar_engine busbar_access)

busbar_layer(client PUBLIC busbar_model PRIVATE busbar_atom busbar_rules busbar_topology Qt6::Network)

busbar_layer(blobs PUBLIC busbar_engine busbar_access)

busbar_layer(flows PUBLIC busbar_engine busbar_access busbar_blobs Qt6::Network PRIVATE busbar_client busbar_rules)

busbar_layer(http PUBLIC busbar_engine busbar_access busbar_blobs busbar_flows Qt6::Network
    PRIVATE busbar_atom busbar_rules Boost::headers $<$<PLATFORM_ID:Windows>:ws2_32>)
busbar_resources(busbar_http openapi/*.json)

busbar_layer(host PUBLIC busbar_engine busbar_access busbar_blobs busbar_flows Qt6::Network
    PRIVATE busbar_store busbar_amqp busbar_http OpenSSL::Crypto $<$<PLATFORM_ID:Windows>:ws2_32>)
