#include "flows/live_flow.h"

#include "model/connection_string.h"

namespace busbar::flows {
namespace {

constexpr auto flowCollection = "flows";

constexpr auto fullHistoryText = "The flow holds as many runs as it can: those under way, and failed ones that keep "
                                 "their message. Cancel or resubmit some, or clear its history.";

FlowRun onWallClock(FlowRun run, const engine::Clock& clock)
{
    const auto convert = [offset = clock.offset()](std::optional<Time>& time) {
        time = time ? std::optional(*time - offset) : std::nullopt;
    };
    run.startedAt = clock.toWall(run.startedAt);
    convert(run.endedAt);
    for (StepRecord& step : run.steps) {
        convert(step.startedAt);
        convert(step.endedAt);
        for (StepAttempt& attempt : step.attempts) {
            attempt.at = clock.toWall(attempt.at);
        }
    }
    return run;
}

bool isSameSource(const FlowStep& first, const FlowStep& second)
{
    return first.kind == second.kind && Address::parse(first.entity) == Address::parse(second.entity) &&
           first.connectionString == second.connectionString;
}

} // namespace

LiveFlow::LiveFlow(Context& context, RunStore& store, UrlSigner signer, Flow flow)
    : m_context(context), m_signer(std::move(signer)),
      m_definition(std::make_shared<Definition>(context, m_signer.flowId, std::move(flow))), m_history(store)
{
}

std::vector<std::unique_ptr<LiveFlow>> LiveFlow::loadAll(Context& context, RunStore& store)
{
    std::vector<std::unique_ptr<LiveFlow>> flows;
    QHash<QString, LiveFlow*> byId;
    for (const auto& [id, document] : context.engine.documents().takeLoaded(flowCollection)) {
        try {
            const Json json = parseJson(document);
            JsonFields fields(json);
            flows.push_back(std::make_unique<LiveFlow>(context, store, UrlSigner{id, fields.required<QString>("key")},
                                                       fields.required<Flow>("flow")));
        } catch (const Error& error) {
            throw Error(ErrorKind::Storage, "A stored flow cannot be read: " + error.message());
        }
        byId.insert(id, flows.back().get());
        flows.back()->listen();
    }
    for (auto& [run, checkpoint] : store.load()) {
        LiveFlow* flow = byId.value(run.flowId);
        StoredRun* stored = flow ? &flow->m_history.add(std::move(run)) : nullptr;
        if (stored && checkpoint) {
            flow->resume(*stored, *checkpoint);
        }
    }
    return flows;
}

FlowInfo LiveFlow::info() const
{
    FlowInfo info{withoutSecrets(flow(), m_context.keys)};
    if (flow().trigger.kind == StepKind::Request) {
        info.triggerUrl = m_signer.triggerUrl(m_context.origin).toString(QUrl::FullyEncoded);
    }
    if (m_history.isFull()) {
        info.problem = fullHistoryText;
    } else if (m_listener) {
        info.problem = m_listener->problem();
    }
    m_history.countInto(info);
    return info;
}

void LiveFlow::define(Flow flow)
{
    m_listener.reset();
    if (!flow.enabled || !isSameSource(flow.trigger, this->flow().trigger)) {
        cancelRuns();
    }
    m_definition = std::make_shared<Definition>(m_context, m_signer.flowId, std::move(flow));
    save();
    listen();
}

void LiveFlow::regenerateKey()
{
    m_signer.key = randomKey();
    save();
}

void LiveFlow::pollNow()
{
    if (!m_listener) {
        throw Error(ErrorKind::NotAllowed, "Only an enabled flow with a message trigger can poll.");
    }
    m_listener->pollNow();
}

void LiveFlow::cancelRuns()
{
    while (!m_active.empty()) {
        m_active.begin()->second->cancel();
    }
}

void LiveFlow::erase()
{
    m_listener.reset();
    cancelRuns();
    clearHistory();
    m_context.engine.documents().remove(flowCollection, m_signer.flowId);
}

void LiveFlow::checkTriggerable() const
{
    if (!flow().enabled) {
        throw Error(ErrorKind::NotAllowed, QString("The flow '%1' is disabled.").arg(flow().name));
    }
    if (m_history.isFull()) {
        throw Error(ErrorKind::ServerBusy, fullHistoryText);
    }
}

QString LiveFlow::trigger(QByteArray body, QString contentType)
{
    checkTriggerable();
    StoredRun& stored = addRun(Cargo::ofRequest(std::move(body), std::move(contentType)));
    stored.isOnlyCopy = true;
    QString id = stored.record.id;
    activate(stored, m_definition, stored.input).proceed();
    return id;
}

bool LiveFlow::takeCallback(const QString& runId, const QString& step, const Callback& callback)
{
    const FlowRun& run = storedRun(runId).record;
    if (std::ranges::none_of(run.steps,
                             [&](const StepRecord& one) { return one.name.compare(step, Qt::CaseInsensitive) == 0; })) {
        throw Error(ErrorKind::EntityNotFound, QString("The run has no step '%1'.").arg(step));
    }
    return run.isActive() && m_active.at(run.id)->takeCallback(step, callback);
}

std::vector<FlowRun> LiveFlow::runs(const RunQuery& query) const
{
    std::vector<FlowRun> runs;
    for (const StoredRun* stored : m_history.select(query)) {
        FlowRun run = stored->record;
        run.steps.clear();
        runs.push_back(onWallClock(std::move(run), m_context.clock()));
    }
    return runs;
}

FlowRun LiveFlow::run(const QString& id)
{
    return onWallClock(storedRun(id).record, m_context.clock());
}

FlowRun LiveFlow::cancel(const QString& id)
{
    const FlowRun& record = storedRun(id).record;
    if (!record.isActive()) {
        throw Error(ErrorKind::NotAllowed, "The run has ended already.");
    }
    m_active.at(record.id)->cancel();
    return run(id);
}

FlowRun LiveFlow::resubmit(const QString& id)
{
    StoredRun& earlier = storedRun(id);
    if (earlier.record.isActive()) {
        throw Error(ErrorKind::NotAllowed, "The run is still under way. Cancel it first.");
    }
    if (!flow().enabled || !earlier.record.keepsMessage) { // A kept message needs no more room than it has.
        checkTriggerable();
    }
    StoredRun& stored = addRun(earlier.input);
    stored.record.resubmitOf = earlier.record.id;
    stored.record.message = stored.record.steps.front().message = earlier.record.message;
    stored.isOnlyCopy = std::exchange(earlier.record.keepsMessage, false);
    if (stored.isOnlyCopy) {
        m_history.release(earlier);
    }
    const QString newId = stored.record.id;
    activate(stored, m_definition, stored.input).proceed();
    return run(newId);
}

void LiveFlow::clearHistory()
{
    m_history.clearEnded();
    m_context.changed();
    noteRoom();
}

void LiveFlow::save() const
{
    m_context.engine.documents().put(flowCollection, m_signer.flowId,
                                     printJson({{"key", toJson(m_signer.key)}, {"flow", toJson(flow())}}));
    m_context.changed();
}

void LiveFlow::listen()
{
    if (flow().enabled && flow().trigger.kind == StepKind::Message) {
        m_listener = std::make_unique<Listener>(
            m_definition, Listener::Events{[this] { return room(); }, std::bind_front(&LiveFlow::takeMessage, this)});
    }
}

qint64 LiveFlow::room() const
{
    // A loose run needs a delivery in order to get its message back.
    const auto busy = std::ranges::count_if(m_active, [](const auto& entry) { return !entry.second->isLoose(); });
    return m_history.isFull() ? 0 : flow().trigger.concurrency - busy;
}

void LiveFlow::takeMessage(const ReceivedMessage& received)
{
    const std::shared_ptr<Endpoint> source = m_definition->endpointOf(flow().trigger);
    const auto loose =
        std::ranges::find_if(m_active, [&](const auto& entry) { return entry.second->isLooseFrom(received); });
    if (loose != m_active.end()) {
        loose->second->attach(source, *received.stamp.lock);
        return;
    }
    const MessageLink link{Address::parse(flow().trigger.entity), received.message.messageId.value_or(QString()),
                           received.stamp.sequenceNumber, !flow().trigger.connectionString.isEmpty()};
    StoredRun& stored = addRun(Cargo::ofMessage(received));
    stored.record.message = stored.record.steps.front().message = link;
    stored.hasMessageToSettle = true;
    if (!link.isRemote) {
        m_context.engine.traceRun(link.entity, link.sequenceNumber, stored.record.id);
    }
    Run& run = activate(stored, m_definition, stored.input);
    run.attach(source, *received.stamp.lock);
    run.proceed();
}

void LiveFlow::resume(StoredRun& stored, const Checkpoint& checkpoint)
{
    // Another namespace still honours the old lock. Until that ends, other messages would take the run's place.
    if (m_listener && stored.hasMessageToSettle && stored.record.message->isRemote) {
        const Duration lock =
            stored.input.received.stamp.lock->until - m_context.clock().toWall(stored.record.startedAt);
        m_listener->restFor(std::clamp(lock, Duration::zero(), longestLock));
    }
    const auto definition = checkpoint.flow == flow()
                                ? m_definition
                                : std::make_shared<Definition>(m_context, m_signer.flowId, checkpoint.flow);
    activate(stored, definition, checkpoint.cargo).proceed();
}

StoredRun& LiveFlow::addRun(Cargo input)
{
    const Time now = m_context.clock().now();
    FlowRun record{.id = m_history.newId(now), .flow = flow().name, .startedAt = now};
    for (std::size_t index = 0; index <= flow().steps.size(); ++index) {
        record.steps.push_back({m_definition->stepAt(index).name, m_definition->stepAt(index).kind});
    }
    StoredRun& stored = m_history.add({m_signer.flowId, std::move(record), std::move(input)});
    m_history.store().saveInput(stored);
    return stored;
}

Run& LiveFlow::activate(StoredRun& stored, std::shared_ptr<Definition> definition, Cargo cargo)
{
    Run::Events events{.loosened =
                           [this] {
                               if (m_listener) {
                                   m_listener->pollNow();
                               }
                           },
                       .ended =
                           [this, id = stored.record.id] {
                               m_active.extract(id).mapped()->deleteLater();
                               noteRoom();
                           }};
    auto* run =
        new Run(std::move(definition), m_signer, m_history, stored, std::move(cargo), std::move(events), &m_runs);
    m_active.emplace(stored.record.id, run);
    return *run;
}

StoredRun& LiveFlow::storedRun(const QString& id)
{
    StoredRun* run = m_history.find(id);
    if (!run) {
        throw Error(ErrorKind::EntityNotFound,
                    QString("The history of the flow '%1' has no run '%2'.").arg(flow().name, id.left(100)));
    }
    return *run;
}

void LiveFlow::noteRoom()
{
    if (m_listener) {
        m_listener->proceed();
    }
}

} // namespace busbar::flows
