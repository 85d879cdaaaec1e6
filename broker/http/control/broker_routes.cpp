#include "engine/engine.h"
#include "http/control/change_feed.h"
#include "http/control/json_exchange.h"
#include "http/control/routes.h"
#include "model/version.h"

#include <QFile>
#include <QSslCertificate>

namespace busbar::http::control {
namespace {

/// Only the certificates, because a user's file may hold the private key too.
QString certificatesIn(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(ErrorKind::Storage, QString("Cannot read %1: %2.").arg(path, file.errorString()));
    }
    QByteArray pem;
    for (const QSslCertificate& certificate : QSslCertificate::fromDevice(&file)) {
        pem += certificate.toPem();
    }
    return QString::fromLatin1(pem);
}

Json keysJson(const RootKeys& keys, const HostFacts& host)
{
    const auto connectionString = [&](const QString& key, bool plain) {
        ConnectionString string = ConnectionString::parse(host.connectionString());
        string.key = key;
        string.useDevelopmentEmulator = plain;
        return toJson(string.toString());
    };
    const QString certificatePath = host.certificatePath();
    return {{"policy", toJson(rootPolicyName.toString())},
            {"primaryKey", toJson(keys.primary)},
            {"secondaryKey", toJson(keys.secondary)},
            {"primaryConnectionString", connectionString(keys.primary, true)},
            {"secondaryConnectionString", connectionString(keys.secondary, true)},
            {"tlsConnectionString", connectionString(keys.primary, false)},
            {"certificatePath", toJson(certificatePath)},
            {"certificatePem", toJson(certificatesIn(certificatePath))}};
}

using RootKey = QString RootKeys::*;

RootKey readKeyName(const Json& body)
{
    JsonFields fields(body);
    const auto name = fields.required<QString>("key");
    fields.refuseOthers();
    if (name != "primary" && name != "secondary") {
        throw Error(ErrorKind::InvalidArgument, "key must be primary or secondary.");
    }
    return name == "primary" ? &RootKeys::primary : &RootKeys::secondary;
}

/// One at a time, so that programs can move to the other key first.
void regenerateKey(const access::Access& access, const HostFacts& host, Exchange& exchange)
{
    exchange.request().grant.requireOwner();
    withBody<RootKey>(exchange, readKeyName, [&](RootKey key) {
        keysJson(access.keys(), host); // A new key that could not be told would lock the owner out.
        host.regenerateKey(key);
        exchange.respond(jsonResponse(keysJson(access.keys(), host)));
    });
}

} // namespace

std::vector<Route> brokerRoutes(engine::Engine& engine, const access::Access& access, const HostFacts& host)
{
    engine::Clock& clock = engine.clock();
    return {
        {"GET", "info",
         [&clock, host](Exchange& exchange) {
             const Json state = clockJson(clock);
             exchange.respond(jsonResponse({{"version", toJson(version())},
                                            {"connectionString", toJson(host.connectionString())},
                                            {"clockOffset", state["offset"]},
                                            {"clock", state}}));
         }},
        {"GET", "keys",
         [&access, host](Exchange& exchange) {
             exchange.request().grant.requireOwner();
             exchange.respond(jsonResponse(keysJson(access.keys(), host)));
         }},
        {"POST", "keys/regenerate", [&access, host](Exchange& exchange) { regenerateKey(access, host, exchange); }},
        {"GET", "events",
         [feed = std::make_shared<ChangeFeed>(engine)](Exchange& exchange) {
             exchange.request().grant.require({}, Right::Manage);
             feed->addReader(exchange);
         }},
    };
}

} // namespace busbar::http::control
