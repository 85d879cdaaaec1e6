#include "host/host.h"

#include "blobs/store.h"
#include "flows/flows.h"
#include "host/certificate.h"
#include "host/connection_pool.h"
#include "host/listener.h"
#include "http/admin/admin_api.h"
#include "http/blobs/blob_api.h"
#include "http/control/control_api.h"
#include "http/flows/flow_routes.h"
#include "http/health.h"
#include "http/pubsub/service.h"
#include "http/rest/rest_api.h"
#include "store/open.h"

namespace busbar::host {
namespace {

void checkKey(const QString& key)
{
    if (key.isEmpty()) {
        throw Error(ErrorKind::InvalidArgument, "The key is empty.");
    }
    if (key.contains(';') || key != key.trimmed()) {
        throw Error(ErrorKind::InvalidArgument,
                    "The key cannot hold a semicolon or outer spaces: no connection string could carry it.");
    }
    if (key == emulatorKey) {
        throw Error(ErrorKind::InvalidArgument,
                    "The emulator's key is public, so it cannot be the secret one. To accept "
                    "it from other machines, use --emulator-key anywhere.");
    }
}

RootKeys keysFor(const Options& options)
{
    const std::optional<RootKeys> stored = options.dataFolder ? readKeys(*options.dataFolder) : std::nullopt;
    RootKeys keys = stored.value_or(RootKeys::random());
    if (keys.local.isEmpty()) {
        keys.local = randomKey();
    }
    if (options.dataFolder && keys != stored) {
        writeKeys(*options.dataFolder, keys);
    }
    keys.primary = options.key.value_or(keys.primary);
    return keys;
}

ConnectionString publicAddress(const std::optional<QHostAddress>& bind, quint16 port)
{
    const QList<QHostAddress> reachedAsLocalhost{QHostAddress::LocalHost, QHostAddress::LocalHostIPv6,
                                                 QHostAddress::Any, QHostAddress::AnyIPv4, QHostAddress::AnyIPv6};
    ConnectionString address = ConnectionString::emulator();
    if (bind && !reachedAsLocalhost.contains(*bind)) {
        address.host = bind->toString();
    }
    address.port = port;
    return address;
}

template <typename T>
std::vector<T> joined(std::initializer_list<std::vector<T>> lists)
{
    std::vector<T> all;
    for (const std::vector<T>& list : lists) {
        all.insert(all.end(), list.begin(), list.end());
    }
    return all;
}

Topology topologyToApply(const Options& options, const engine::Engine& engine)
{
    if (!options.completeTopology) {
        return *options.topology;
    }
    Topology stored;
    for (EntityInfo& entity : engine.entities()) {
        stored.entities.push_back(std::move(entity.description));
    }
    return options.completeTopology(stored);
}

} // namespace

PortInUse::PortInUse(quint16 port)
    : Error(ErrorKind::InUse, QString("Port %1 is in use by another program.").arg(port)), m_port(port)
{
}

/// In the order they start. They stop in reverse: connections close first, and the store commits last.
struct Host::Parts {
    explicit Parts(const Options& options)
        : dataFolder(options.dataFolder), certificate(options.certificate, options.dataFolder),
          storage(options.dataFolder ? store::openFolder(*options.dataFolder) : store::openInMemory()),
          engine(*storage, clock), access(engine, keysFor(options), options.emulatorKey), requests(access),
          listener(options.bind, options.ports), address(publicAddress(options.bind, listener.ports().first())),
          blobs(engine, dataFolder, address.httpUrl()), pubSub(engine, blobs),
          flows({engine, blobs, address.httpUrl(), std::bind_front(&http::pubsub::Service::publish, &pubSub),
                 access.keyMask()}),
          http{engine, http::Gate(access, options.allowedHosts), http::Router(apis()), requests, options.greetingTime},
          services{engine, access, http, certificate, options.greetingTime},
          connections(services, options.connectionLimit)
    {
    }

    /// A request takes the first that fits, and the administration API takes any path.
    std::vector<http::Api> apis()
    {
        const http::HostFacts facts{
            .connectionString = [this] { return address.toString(); },
            .certificatePath = [this] { return certificate.path(); },
            .regenerateKey = [this](QString RootKeys::* key) { regenerate(key); },
            .requests = &requests,
            .prepareFlows = [this](const Topology& topology,
                                   const QStringList& unwanted) { return flows.prepareImport(topology, unwanted); }};
        const auto featureRoutes = joined<http::Route>(
            {pubSub.controlRoutes(access), http::blobControlRoutes(blobs), http::flowRoutes(flows, access.keyMask())});
        return joined<http::Api>(
            {{http::healthApi(), http::controlDescriptionApi(), http::controlApi(engine, access, facts, featureRoutes)},
             {http::workflowApi(flows), http::restApi(engine)},
             http::blobApis(blobs),
             pubSub.apis(),
             {http::adminApi(engine, access)}});
    }

    void regenerate(QString RootKeys::* key)
    {
        RootKeys inForce = access.keys();
        inForce.*key = randomKey();
        if (dataFolder) {
            RootKeys stored = readKeys(*dataFolder).value_or(RootKeys::random()); // Without this run's --key.
            stored.*key = inForce.*key;
            writeKeys(*dataFolder, stored);
        }
        access.setKeys(inForce);
    }

    ConnectionString addressWith(const QString& key) const
    {
        ConnectionString secret = address;
        secret.key = key;
        return secret;
    }

    std::optional<QString> dataFolder;
    Certificate certificate;
    std::unique_ptr<engine::Storage> storage;
    engine::Clock clock;
    engine::Engine engine;
    access::Access access;
    http::RequestLog requests;
    Listener listener;
    ConnectionString address;
    blobs::Store blobs;
    http::pubsub::Service pubSub;
    flows::Flows flows;
    http::Server http;
    Services services;
    ApplyReport topologyReport;
    ConnectionPool connections;
    std::optional<AddressFile> addressFile;
};

Host::Host(const Options& options)
{
    if (options.key) {
        checkKey(*options.key);
    }
    m_parts = std::make_unique<Parts>(options);
    connect(&m_parts->listener, &Listener::accepted, &m_parts->connections, &ConnectionPool::accept);
    if (options.topology) {
        const Topology topology = topologyToApply(options, m_parts->engine);
        const auto applyFlows = m_parts->flows.prepareImport(topology, {}, options.enablesFlows);
        m_parts->topologyReport = m_parts->engine.apply(topology);
        applyFlows(m_parts->topologyReport);
    }
    if (options.dataFolder) {
        m_parts->addressFile.emplace(*options.dataFolder, m_parts->address);
    }
}

Host::~Host() = default;

QList<quint16> Host::ports() const
{
    return m_parts->listener.ports();
}

QString Host::connectionString() const
{
    return m_parts->address.toString();
}

QString Host::ownerConnectionString() const
{
    return m_parts->addressWith(m_parts->access.keys().primary).toString();
}

QString Host::runConnectionString() const
{
    return m_parts->addressWith(m_parts->access.keys().local).toString();
}

QString Host::certificatePath()
{
    return m_parts->certificate.path();
}

QStringList Host::httpRoutes() const
{
    return m_parts->http.router.routes();
}

const ApplyReport& Host::topologyReport() const
{
    return m_parts->topologyReport;
}

engine::Engine& Host::engine()
{
    return m_parts->engine;
}

blobs::Store& Host::blobs()
{
    return m_parts->blobs;
}

} // namespace busbar::host
