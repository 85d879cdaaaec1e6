# What the manual's pages take for granted. examples.py reads this into each page's shell.
# shellcheck shell=bash

# Starts a broker in place of the one before, and prints what it has said once it is ready.
in_another_terminal() {
    local log=$OUTPUTS/broker
    if [[ ${given_broker_id-} ]]; then
        kill "$given_broker_id"
        wait "$given_broker_id"
    fi
    : >"$log"
    "$@" >>"$log" 2>&1 &
    given_broker_id=$!
    until grep -q '^Ready: ' "$log" || ! kill -0 "$given_broker_id"; do
        sleep 0.02
    done
    cat "$log"
    kill -0 "$given_broker_id"
}

# Prints a topology: these queues, and the topic `orders` with these subscriptions and rule tests.
shop() {
    printf '{"busbarTopology": 1, "queues": [%s], "topics": [{"name": "orders", "subscriptions": [%s], "ruleTests": [%s]}]}' \
        "$1" "$2" "${3-}"
}

given_files() {
    echo fail-with-body >.curlrc # So that an HTTP error fails its example.
    case $1 in
    docs/access.md) export SECRET=a-key-of-your-own ;;
    docs/cli.md) echo '<invoice/>' >invoice.xml ;;
    docs/topology.md)
        shop '{"name": "invoices"}, {"name": "chats"}' '{"name": "billing"}' >shop.json
        busbar topology convert shop.json azuredeploy.json
        busbar topology convert "$SAMPLE/topology.json" Config.json
        echo '{"parameters": {}}' >dev.parameters.json
        shop '{"name": "invoices", "lockDuration": "30 s"}' \
            '{"name": "billing"}, {"name": "eu", "rules": [{"name": "eu", "filter": "region = '\'EU\''"}]}' >next.json
        ;;
    esac
}

# For a page that does not begin by starting one.
given_broker() {
    [[ $1 != help ]] || return 0 # Its examples are only parsed, and some would wait for a message.
    shop '{"name": "invoices"}' '{"name": "billing"}' \
        '{"name": "billed", "message": {}, "expected": [{"subscription": "billing"}]}' >"$OUTPUTS/shop.json"
    in_another_terminal busbar serve --topology "$OUTPUTS/shop.json"
    if [[ $1 == docs/trace.md ]]; then
        busbar topology apply "$SAMPLE/topology.json"
        busbar send purchase-orders --message-id PO-1050
    fi
}
