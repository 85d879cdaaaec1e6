#include "flow_rig.h"

#include "client/connect.h"

namespace busbar::test {

Json quotedJson(QString text)
{
    return parseJson(text.replace('\'', '"').toUtf8());
}

Message messageWith(const QByteArray& body, const Properties& properties)
{
    return {.properties = properties, .body = Body::fromData(body)};
}

void waitUntil(const std::function<bool()>& condition)
{
    if (!QTest::qWaitFor(condition, 60'000)) {
        throw Error(ErrorKind::Timeout, "The condition never held.");
    }
}

FlowRig::FlowRig(Storage storage)
{
    if (storage == OnDisk) {
        m_options.dataFolder = m_folder.filePath("data");
    }
    m_options.key = "owner-key-of-the-test";
    m_options.topology = Topology{{{EntityKind::Queue, {"in"}}, {EntityKind::Queue, {"out"}}}};
    restart();
}

void FlowRig::stop()
{
    const quint16 port = m_broker->port();
    shutDown();
    if (!m_reservation.bind(QHostAddress::LocalHost, port)) {
        throw Error(ErrorKind::InUse, m_reservation.errorString());
    }
}

void FlowRig::shutDown()
{
    m_flows.reset();
    m_space.reset();
    m_broker.reset();
}

void FlowRig::restart()
{
    shutDown();
    m_options.ports = {m_reservation.localPort()};
    m_reservation.abort();
    m_broker.emplace(m_options);
    m_broker->withEngine([](engine::Engine& engine) { engine.clock().setPaused(true); });
    m_space = client::connectTo(m_broker->ownerConnectionString());
    m_flows.emplace(*m_space->control());
}

Flow FlowRig::flowOf(const QString& steps, const QString& trigger) const
{
    Json triggerJson = quotedJson('{' + trigger + '}');
    if (!triggerJson.contains("type")) {
        triggerJson.emplace("type", "message");
        triggerJson.emplace("entity", "in");
    }
    return fromJson<Flow>({{"name", "f"},
                           {"trigger", triggerJson},
                           {"steps", quotedJson('[' + QString(steps).replace("SITE", service.url({})) + ']')}});
}

FlowInfo FlowRig::define(const QString& steps, const QString& trigger)
{
    return ask<FlowInfo>(flows(), &client::Flows::save, flowOf(steps, trigger));
}

FlowInfo FlowRig::info()
{
    return ask<FlowInfo>(flows(), &client::Flows::find, QString("f"));
}

void FlowRig::send(const Message& message, const QString& target)
{
    ask(space(), &client::Namespace::send, Address::parse(target), std::vector{message});
}

std::vector<ReceivedMessage> FlowRig::peek(const QString& source)
{
    return ask<std::vector<ReceivedMessage>>(space(), &client::Namespace::peek, Address::parse(source), 0, 100);
}

HttpResponse FlowRig::call(const QString& url, const QByteArray& body, const HttpClient::Headers& headers,
                           const QByteArray& method)
{
    HttpClient http(m_broker->port());
    http.defaultHeaders.remove("Authorization");
    return http.request(method, QUrl(url).toEncoded(QUrl::RemoveScheme | QUrl::RemoveAuthority), body, headers);
}

std::vector<FlowRun> FlowRig::runs()
{
    auto runs = ask<std::vector<FlowRun>>(flows(), &client::Flows::runs, RunQuery{.flow = "f", .count = 20'000});
    std::ranges::reverse(runs);
    return runs;
}

FlowRun FlowRig::waitForRun(const std::function<bool(const FlowRun&)>& condition, std::size_t number)
{
    FlowRun run;
    const auto holds = [&] {
        const std::vector<FlowRun> all = runs();
        if (all.size() >= number) {
            run = ask<FlowRun>(flows(), &client::Flows::run, QString("f"), all[number - 1].id);
        }
        return all.size() >= number && condition(run);
    };
    if (!QTest::qWaitFor(holds, 60'000)) {
        throw Error(ErrorKind::Timeout, "The run never got there: " + QString::fromUtf8(printJson(toJson(run))));
    }
    return run;
}

FlowRun FlowRig::waitForEnd(std::size_t number)
{
    return waitForRun([](const FlowRun& run) { return !run.isActive(); }, number);
}

FlowRun FlowRig::waitForWaiting(std::size_t number)
{
    return waitForRun([](const FlowRun& run) { return run.status == RunStatus::Waiting; }, number);
}

FlowRun FlowRig::waitForAttempts(std::size_t step, std::size_t attempts, std::size_t number)
{
    return waitForRun([=](const FlowRun& run) { return run.steps.at(step).attempts.size() == attempts; }, number);
}

QString textOf(const Message& message, QStringView property)
{
    const Value* value = findProperty(message.properties, property, Qt::CaseSensitive);
    return value ? toText(*value) : QString();
}

} // namespace busbar::test
