#include "topology/adaptation.h"
#include "topology/order.h"
#include "topology/writers/blueprint.h"
#include "topology/writers/writers.h"

#include <QRegularExpression>

namespace busbar::topology {
namespace {

using namespace std::chrono_literals;

bool isEmulatorName(const QString& name)
{
    static const QRegularExpression legal(R"(\A[A-Za-z0-9]([\w./-]*[A-Za-z0-9])?\z)");
    return name.contains(legal);
}

/// The ranges of the emulator's schema.
EntitySettings withinEmulatorRanges(const EntityDescription& entity)
{
    const auto fit = [](Duration& duration, Duration shortest, Duration longest) {
        duration = std::chrono::floor<std::chrono::seconds>(std::clamp(duration, shortest, longest));
    };
    EntitySettings settings = entity.settings;
    fit(settings.defaultMessageTimeToLive, 5min, 1h);
    fit(settings.duplicateDetectionHistoryTimeWindow, 20s, 5min);
    fit(settings.lockDuration, entity.kind == EntityKind::Subscription ? 60s : 5s, 5min);
    settings.maxDeliveryCount = std::min<qint64>(settings.maxDeliveryCount, 10);
    return settings;
}

Json emulatorProperties(const EntityDescription& entity, Losses& losses)
{
    static const QStringList known{"lockDuration",
                                   "maxDeliveryCount",
                                   "defaultMessageTimeToLive",
                                   "deadLetteringOnMessageExpiration",
                                   "requiresSession",
                                   "requiresDuplicateDetection",
                                   "duplicateDetectionHistoryTimeWindow",
                                   "forwardTo",
                                   "forwardDeadLetteredMessagesTo"};
    const EntitySettings fitted = withinEmulatorRanges(entity);
    Json properties = Json::object();
    for (const Setting& setting : settingsOf(entity.kind)) {
        if (!known.contains(setting.key)) {
            if (setting.differs(entity.settings, {})) {
                losses.note(QString("The emulator has no %1; it is left out.").arg(setting.key), describe(entity));
            }
            continue;
        }
        properties[setting.azureName().toStdString()] = azureValue(setting, fitted);
        const bool isUnused = !fitted.requiresDuplicateDetection &&
                              setting.member == Setting::Member(&EntitySettings::duplicateDetectionHistoryTimeWindow);
        if (setting.differs(entity.settings, fitted) && !isUnused) {
            losses.note(
                QString("%1 becomes %2, the nearest that the emulator allows.").arg(setting.key, setting.text(fitted)),
                describe(entity));
        }
    }
    return properties;
}

Json emulatorRule(const Rule& rule)
{
    Json properties;
    if (const auto* sql = std::get_if<SqlExpression>(&rule.filter)) {
        properties["FilterType"] = "Sql";
        properties["SqlFilter"]["SqlExpression"] = toJson(sql->text);
    } else {
        properties["FilterType"] = "Correlation";
        properties["CorrelationFilter"] =
            correlationJson(std::get<CorrelationFilter>(rule.filter), [](const QString& name) { return name; });
    }
    if (rule.action) {
        properties["Action"]["SqlExpression"] = toJson(rule.action->text);
    }
    return {{"Name", toJson(rule.name)}, {"Properties", std::move(properties)}};
}

QString emulatorRuleName(const QString& name)
{
    static const QRegularExpression ends(R"(\A[^A-Za-z0-9]+|[^A-Za-z0-9]+\z)");
    static const QRegularExpression illegal(R"([^\w.-]+)");
    const QString legal = QString(name).remove(ends).replace(illegal, "-");
    return legal.isEmpty() ? "rule" : legal;
}

/// There, a subscription that lists no rule takes everything.
void fitRules(EntityDescription& subscription, Losses& losses)
{
    if (subscription.rules == std::vector{Rule::matchAll()}) {
        subscription.rules.clear();
    } else if (subscription.rules.empty()) {
        subscription.rules = {{"nothing", SqlExpression{"1=0"}}};
    }
    renameRules(subscription, emulatorRuleName, losses);
}

void checkEmulatorQuotas(const Json& queues, const Json& topics, Losses& losses)
{
    if (queues.size() + topics.size() > 50) {
        losses.note("The emulator takes at most 50 queues and topics.");
    }
    for (const Json& topic : topics) {
        const Json& subscriptions = topic.at("Subscriptions");
        std::size_t rules = 0;
        for (const Json& subscription : subscriptions) {
            rules += subscription.value("Rules", Json()).size();
        }
        if (subscriptions.empty() || subscriptions.size() > 50 || rules > 1000) {
            losses.note("The emulator wants 1 to 50 subscriptions and at most 1000 rules for a topic.",
                        QString("topic '%1'").arg(fromJson<QString>(topic.at("Name"))));
        }
    }
}

} // namespace

QByteArray writeEmulatorConfig(Topology topology, Losses& losses)
{
    for (EntityDescription& entity : topology.entities) {
        dropStatus(entity, losses);
        if (entity.kind == EntityKind::Subscription) {
            fitRules(entity, losses);
        }
    }
    Json queues = Json::array();
    Json topics = Json::array();
    for (const EntityDescription* entity : inNameOrder(topology)) {
        const QString& name = entity->address.isSubscription() ? entity->address.subscription : entity->address.name;
        if (!isEmulatorName(name)) {
            losses.note("The emulator wants a letter or digit at each end of a name.", describe(*entity));
        }
        Json item{{"Name", toJson(name)}, {"Properties", emulatorProperties(*entity, losses)}};
        for (const Rule& rule : entity->rules) {
            item["Rules"].push_back(emulatorRule(rule));
        }
        if (entity->kind == EntityKind::Topic) {
            item["Subscriptions"] = Json::array();
            topics.push_back(std::move(item));
        } else {
            (entity->kind == EntityKind::Queue ? queues : topics.back()["Subscriptions"]).push_back(std::move(item));
        }
    }
    checkEmulatorQuotas(queues, topics, losses);

    Json document;
    document["UserConfig"]["Namespaces"].push_back(
        Json{{"Name", "sbemulatorns"}, {"Queues", std::move(queues)}, {"Topics", std::move(topics)}});
    document["UserConfig"]["Logging"]["Type"] = "Console";
    return printJson(document, 2) + '\n';
}

} // namespace busbar::topology
