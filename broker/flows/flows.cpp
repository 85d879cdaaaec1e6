#include "flows/flows.h"

#include "client/azure/target.h"
#include "flows/live_flow.h"
#include "model/connection_string.h"

namespace busbar::flows {
namespace {

constexpr std::size_t mostFlows = 1000;

void checkConnection(const Flow& flow, const FlowStep& step)
{
    try {
        if (flow.enabled && !step.connectionString.isEmpty()) {
            client::RemoteTarget::parse(step.connectionString);
        }
    } catch (const Error& error) {
        throw error.within(QString("flow '%1': step '%2': connectionString").arg(flow.name, step.name));
    }
}

/// A remote namespace's connection string has more keys than the model knows.
void checkRunnable(const Flow& flow)
{
    validate(flow);
    checkConnection(flow, flow.trigger);
    for (const FlowStep& step : flow.steps) {
        checkConnection(flow, step);
    }
}

QString importNote(const Flow& flow)
{
    const QStringList hosts = hostsOf(flow);
    const QString reach = hosts.isEmpty() ? "calls no other host" : "calls " + hosts.join(", ");
    return QString("The flow '%1' %2. It is %3.")
        .arg(flow.name, reach, flow.enabled ? "enabled" : "disabled until you enable it");
}

} // namespace

struct Flows::Parts {
    explicit Parts(Services services) : context(std::move(services)), store(context.engine.documents()) {}

    Context context;
    RunStore store;
    std::map<QString, std::unique_ptr<LiveFlow>> flows; ///< By lower-case name.
};

Flows::Flows(Services services) : m_parts(std::make_unique<Parts>(std::move(services)))
{
    Context& context = m_parts->context;
    context.changed = [this] { emit changed(); };
    context.notify = [this](const FlowNotification& notification) { emit notified(notification); };
    for (std::unique_ptr<LiveFlow>& flow : LiveFlow::loadAll(context, m_parts->store)) {
        const QString key = flow->flow().name.toLower();
        m_parts->flows.emplace(key, std::move(flow));
    }
    connect(&context.engine, &engine::Engine::wasReset, this, [this] {
        m_parts->context.sent.clear();
        for (const auto& [name, flow] : m_parts->flows) {
            flow->cancelRuns();
        }
    });
}

Flows::~Flows() = default;

std::vector<FlowInfo> Flows::list() const
{
    std::vector<FlowInfo> infos;
    infos.reserve(m_parts->flows.size());
    for (const auto& [name, flow] : m_parts->flows) {
        infos.push_back(flow->info());
    }
    return infos;
}

LiveFlow& Flows::named(const QString& name) const
{
    LiveFlow* flow = find(name);
    if (!flow) {
        throw Error(ErrorKind::EntityNotFound, QString("There is no flow '%1'.").arg(name.left(100)));
    }
    return *flow;
}

LiveFlow* Flows::withId(const QString& id) const
{
    const auto found = std::ranges::find_if(m_parts->flows, [&](const auto& entry) {
        return entry.second->signer().flowId.compare(id, Qt::CaseInsensitive) == 0;
    });
    return found == m_parts->flows.end() ? nullptr : found->second.get();
}

FlowInfo Flows::create(Flow flow)
{
    if (find(flow.name)) {
        throw Error(ErrorKind::EntityExists, QString("There is a flow '%1' already.").arg(flow.name));
    }
    return save(std::move(flow));
}

FlowInfo Flows::save(Flow flow)
{
    flow = withStoredSecrets(std::move(flow));
    checkRunnable(flow);
    requireRoomFor(find(flow.name) ? 0 : 1);
    return define(std::move(flow)).info();
}

FlowInfo Flows::setEnabled(const QString& name, bool enabled)
{
    Flow flow = named(name).flow();
    flow.enabled = enabled;
    return save(std::move(flow));
}

void Flows::remove(const QString& name)
{
    named(name).erase();
    m_parts->flows.erase(name.toLower());
}

std::function<void(ApplyReport&)> Flows::prepareImport(const Topology& topology, const QStringList& unwanted,
                                                       bool obeysFile)
{
    std::vector<Flow> changes;
    QSet<QString> names;
    std::size_t added = 0;
    for (const QByteArray& text : topology.flows) {
        Flow flow = withStoredSecrets(fromJson<Flow>(parseJson(text)));
        if (names.contains(flow.name.toLower())) {
            throw Error(ErrorKind::InvalidArgument, QString("The flow '%1' appears twice.").arg(flow.name));
        }
        names.insert(flow.name.toLower());
        const LiveFlow* stored = unwanted.contains(flow.name, Qt::CaseInsensitive) ? nullptr : find(flow.name);
        if (stored && !obeysFile) {
            flow.enabled = stored->flow().enabled;
        }
        if (!stored || stored->flow() != flow) {
            flow.enabled = flow.enabled && obeysFile;
            checkRunnable(flow);
            added += stored ? 0 : 1;
            changes.push_back(std::move(flow));
        }
    }
    requireRoomFor(added);
    return [this, unwanted, changes](ApplyReport& report) {
        for (const QString& name : unwanted) {
            if (find(name)) {
                remove(name);
            }
        }
        for (const Flow& flow : changes) {
            define(flow);
            report.warnings.append(importNote(flow));
        }
    };
}

LiveFlow* Flows::find(const QString& name) const
{
    const auto found = m_parts->flows.find(name.toLower());
    return found == m_parts->flows.end() ? nullptr : found->second.get();
}

Flow Flows::withStoredSecrets(Flow flow) const
{
    const LiveFlow* stored = find(flow.name);
    return stored ? withSecretsOf(stored->flow(), std::move(flow), m_parts->context.keys) : std::move(flow);
}

void Flows::requireRoomFor(std::size_t more) const
{
    if (m_parts->flows.size() + more > mostFlows) {
        throw Error(ErrorKind::QuotaExceeded, QString("A broker has at most %1 flows.").arg(mostFlows));
    }
}

LiveFlow& Flows::define(Flow flow)
{
    std::unique_ptr<LiveFlow>& live = m_parts->flows[flow.name.toLower()];
    if (!live) {
        live = std::make_unique<LiveFlow>(m_parts->context, m_parts->store,
                                          UrlSigner{QUuid::createUuid().toString(QUuid::Id128), randomKey()}, flow);
    }
    live->define(std::move(flow));
    return *live;
}

} // namespace busbar::flows
