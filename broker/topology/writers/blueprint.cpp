#include "topology/writers/blueprint.h"

#include "model/overloaded.h"
#include "topology/order.h"

#include <QRegularExpression>

#include <set>

namespace busbar::topology {
namespace {

using arm::ResourceKind;

QString withSmallInitial(const QString& name)
{
    return name.first(1).toLower() + name.sliced(1);
}

/// Returns whether the entity needs the Premium tier.
bool fitSizes(EntityDescription& entity, Losses& losses)
{
    constexpr std::array<qint64, 9> sizes{1024, 2048, 3072, 4096, 5120, 10'240, 20'480, 40'960, 81'920};
    constexpr qint64 largestStandard = 5120;
    constexpr qint64 partitions = 16;

    EntitySettings& settings = entity.settings;
    qint64& size = settings.maxSizeInMegabytes;
    if (settings.enablePartitioning && size >= partitions * sizes.front()) {
        size /= partitions; // Azure reports the sum of the partitions, but is given the size of one.
    }
    if (const qint64 offered = *std::ranges::lower_bound(sizes, std::min(size, sizes.back())); offered != size) {
        losses.note(QString("Azure offers only some sizes; the maximum becomes %1 MB.").arg(offered), describe(entity));
        size = offered;
    }
    const bool hasLargeMessages = settings.maxMessageSizeInKilobytes > EntitySettings().maxMessageSizeInKilobytes;
    if (hasLargeMessages && settings.maxMessageSizeInKilobytes < 1024) {
        losses.note("Premium's smallest limit on a message is 1024 KB, so that is used.", describe(entity));
        settings.maxMessageSizeInKilobytes = 1024;
    }
    if (hasLargeMessages || size > largestStandard) {
        losses.note("Its sizes need the Premium tier, so the namespace gets that.", describe(entity));
        return true;
    }
    return false;
}

Json entityProperties(const EntityDescription& entity)
{
    // For these, Resource Manager or Terraform has another default than Busbar, or none.
    static const QStringList alwaysWritten{"maxDeliveryCount", "deadLetteringOnFilterEvaluationExceptions",
                                           "enableBatchedOperations", "supportOrdering"};
    Json properties = Json::object();
    for (const Setting& setting : settingsOf(entity.kind)) {
        if (setting.differs(entity.settings, {}) || alwaysWritten.contains(setting.key)) {
            properties[setting.key] = azureValue(setting, entity.settings);
        }
    }
    return properties;
}

Json ruleProperties(const Rule& rule)
{
    Json properties;
    if (const auto* sql = std::get_if<SqlExpression>(&rule.filter)) {
        properties["filterType"] = "SqlFilter";
        properties["sqlFilter"]["sqlExpression"] = toJson(sql->text);
    } else {
        properties["filterType"] = "CorrelationFilter";
        properties["correlationFilter"] = correlationJson(std::get<CorrelationFilter>(rule.filter), withSmallInitial);
    }
    if (rule.action) {
        properties["action"]["sqlExpression"] = toJson(rule.action->text);
    }
    return properties;
}

class BlueprintBuilder {
public:
    explicit BlueprintBuilder(Losses& losses) : m_losses(losses) {}

    Blueprint build(Topology topology)
    {
        for (EntityDescription& entity : topology.entities) {
            m_blueprint.isPremium = fitSizes(entity, m_losses) || m_blueprint.isPremium;
        }
        for (EntityDescription& entity : topology.entities) {
            dropRefusedSettings(entity);
        }
        m_blueprint.parts.push_back({ResourceKind::Namespace, {}, "serviceBus"});
        for (const EntityDescription* entity : inNameOrder(topology)) {
            addEntity(*entity);
        }
        awaitForwardTargets(topology);
        return std::move(m_blueprint);
    }

private:
    void dropRefusedSettings(EntityDescription& entity)
    {
        EntitySettings& settings = entity.settings;
        if (!std::exchange(settings.userMetadata, {}).isEmpty()) {
            m_losses.note("Resource Manager has no user metadata; the notes are left out.", describe(entity));
        }
        if ((m_blueprint.isPremium || settings.requiresDuplicateDetection) &&
            std::exchange(settings.enableExpress, false)) {
            m_losses.note("Express is left out: Azure refuses it on Premium and with duplicate detection.",
                          describe(entity));
        }
        if (m_blueprint.isPremium && std::exchange(settings.enablePartitioning, false)) {
            m_losses.note("Partitioning is left out: on Premium it belongs to the namespace.", describe(entity));
        }
        settings.supportOrdering = settings.supportOrdering && !settings.enablePartitioning;
    }

    void addEntity(const EntityDescription& entity)
    {
        const Address& address = entity.address;
        Part part{entity.kind == EntityKind::Queue ? ResourceKind::Queue : ResourceKind::Topic,
                  {QString(address.name).replace(u'/', u'~')},
                  {},
                  entityProperties(entity)};
        if (address.isSubscription()) {
            part.kind = ResourceKind::Subscription;
            part.parent = m_positions.at(address.topic().key());
            part.names = m_blueprint.parts[part.parent].names + QStringList{address.subscription};
        }
        const std::size_t position = add(kindName(entity.kind), part);
        m_positions[address.key()] = position;
        for (const Rule& rule : entity.rules) {
            add("rule", {ResourceKind::Rule, part.names + QStringList{rule.name}, {}, ruleProperties(rule), position});
        }
    }

    std::size_t add(const QString& noun, Part part)
    {
        static const QRegularExpression others("[^a-z0-9]+");
        part.symbol = (noun + u' ' + part.names.join(u' ')).toLower().replace(others, "_").left(120);
        if (const int uses = ++m_symbolUses[part.symbol]; uses > 1) {
            part.symbol += QString("__%1").arg(uses); // No other symbol has two of them in a row.
        }
        m_blueprint.parts.push_back(std::move(part));
        return m_blueprint.parts.size() - 1;
    }

    void awaitForwardTargets(const Topology& topology)
    {
        std::set<std::size_t> created;
        for (const EntityDescription* entity : inCreationOrder(topology)) {
            const std::size_t position = m_positions.at(entity->address.key());
            created.insert(position);
            for (const Address& target : forwardTargets(entity->settings)) {
                if (target == entity->address.topic()) {
                    continue;
                }
                const auto found = m_positions.find(target.key());
                if (found != m_positions.end() && created.contains(found->second)) {
                    m_blueprint.parts[position].awaited.push_back(found->second);
                } else {
                    m_losses.note(QString("Azure refuses its forward unless '%1' exists already: %2.")
                                      .arg(target.name, found == m_positions.end() ? "the topology does not define it"
                                                                                   : "the forwards form a circle"),
                                  describe(*entity));
                }
            }
        }
    }

    Losses& m_losses;
    Blueprint m_blueprint;
    std::map<QString, std::size_t> m_positions;
    std::map<QString, int> m_symbolUses;
};

} // namespace

Blueprint blueprintOf(Topology topology, Losses& losses)
{
    return BlueprintBuilder(losses).build(std::move(topology));
}

Blueprint templateBlueprintOf(Topology topology, Losses& losses)
{
    constexpr std::size_t mostResources = 800;
    const auto isDefault = [name = Rule::matchAll().name](const QString& other) {
        return other.compare(name, Qt::CaseInsensitive) == 0;
    };
    for (EntityDescription& entity : topology.entities) {
        std::vector<Rule>& rules = entity.rules;
        if (entity.kind == EntityKind::Subscription &&
            std::ranges::stable_partition(rules, std::not_fn(isDefault), &Rule::name).empty()) {
            rules.push_back({Rule::matchAll().name, SqlExpression{"1=0"}});
            losses.note("A template cannot delete Azure's $Default rule, so it is set to 1=0.", describe(entity));
        }
    }
    Blueprint blueprint = blueprintOf(std::move(topology), losses);
    for (std::size_t position = 0; position < blueprint.parts.size(); ++position) {
        if (Part& part = blueprint.parts[position]; part.kind == ResourceKind::Rule && isDefault(part.names.last())) {
            for (std::size_t sibling = part.parent + 1; sibling < position; ++sibling) {
                part.awaited.push_back(sibling);
            }
        }
    }
    if (blueprint.parts.size() > mostResources) {
        losses.note(QString("There are %1 resources, and Azure deploys at most %2 from one template. Split it, or use "
                            "'busbar topology apply'.")
                        .arg(blueprint.parts.size())
                        .arg(mostResources));
    }
    return blueprint;
}

Json azureValue(const Setting& setting, const EntitySettings& settings)
{
    const Overloaded write{
        [](bool flag) { return Json(flag); },
        [](qint64 number) { return Json(number); },
        [](Duration duration) { return toJson(isoDuration(duration)); },
        [](const QString& forward) { return toJson(resourcePath(forward)); }, // No other text reaches Azure's files.
        [&](auto) { return toJson(setting.text(settings)); },
    };
    return std::visit([&](auto field) { return write(settings.*field); }, setting.member);
}

Json correlationJson(const CorrelationFilter& filter, QString (*keyOf)(const QString&))
{
    Json json = Json::object();
    for (const TextField& field : correlationFields) {
        if (const std::optional<QString>& text = filter.pattern.*field.member) {
            json[keyOf(field.azureName).toStdString()] = toJson(*text);
        }
    }
    if (!filter.pattern.properties.empty()) {
        json[keyOf("Properties").toStdString()] = toJson(filter.pattern.properties);
    }
    return json;
}

} // namespace busbar::topology
