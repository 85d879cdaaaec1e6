#include "topology/explorer_format.h"

#include "atom/xml.h"
#include "topology/azure_rule.h"
#include "topology/items.h"

#include <QRegularExpression>

namespace busbar::topology {
namespace {

bool isNamed(const atom::Element& element, const QString& name)
{
    return element.name.compare(name, Qt::CaseInsensitive) == 0;
}

Json elementAsJson(const atom::Element& element);

Json listAsJson(const atom::Element& list, const QString& itemName)
{
    Json items = Json::array();
    for (const atom::Element& child : list.children) {
        if (!isNamed(child, itemName)) {
            throw Error(ErrorKind::InvalidArgument,
                        QString("<%1> may hold only <%2>, not <%3>.").arg(list.name, itemName, child.name));
        }
        items.push_back(elementAsJson(child));
    }
    return items;
}

/// Each is `name: value`.
Json propertiesAsJson(const atom::Element& list)
{
    Json::object_t properties;
    for (const Json& item : listAsJson(list, "Property")) {
        const QString text = scalarText(item);
        const qsizetype colon = text.indexOf(u':');
        if (colon < 1) {
            throw Error(ErrorKind::InvalidArgument, QString("The <Property> '%1' must read 'name: value'.").arg(text));
        }
        const QString value = text.sliced(colon + 1);
        properties.emplace_back(text.first(colon).trimmed().toStdString(),
                                toJson(value.startsWith(u' ') ? value.sliced(1) : value));
    }
    return properties;
}

/// In the shape of the JSON formats, so that their readers serve. An empty element is unset, unless it is a filter.
Json elementAsJson(const atom::Element& element)
{
    for (const QString item : {"Queue", "Topic", "Subscription", "Rule"}) {
        if (isNamed(element, item + u's')) {
            return listAsJson(element, item);
        }
    }
    if (isNamed(element, "Properties")) {
        return propertiesAsJson(element);
    }
    if (element.children.empty()) {
        const Json unset = element.name.endsWith("Filter", Qt::CaseInsensitive) ? Json::object() : Json();
        return element.text.trimmed().isEmpty() ? unset : toJson(element.text);
    }
    Json::object_t object; // Appended to, since a repeated element must reach LooseObject, which refuses it.
    object.reserve(element.children.size());
    for (const atom::Element& child : element.children) {
        object.emplace_back(child.name.toStdString(), elementAsJson(child));
    }
    return object;
}

CorrelationFilter readExplorerCorrelation(const LooseObject& object, const Warn& warn)
{
    static const QRegularExpression typed(R"(\A(true|false|-?[\d.]+)\z)", QRegularExpression::CaseInsensitiveOption);
    CorrelationFilter filter = readCorrelation(object, warn);
    for (const Property& property : filter.pattern.properties) {
        if (toText(property.value).contains(typed)) {
            warn(QString("The file does not say the type of the property '%1'; assumed the text '%2'.")
                     .arg(property.name, toText(property.value)));
        }
    }
    return filter;
}

Filter readExplorerFilter(LooseObject filter, bool isLoneDefault, const Warn& warn)
{
    if (filter.rest().empty() && isLoneDefault) {
        warn("The filter is empty, as the tool writes both true and false filters; assumed 1=1, as Azure creates it.");
        return Rule::matchAll().filter;
    }
    if (filter.rest().size() == 1) {
        const QString kind = filter.rest().front().key.toLower();
        if (kind == "correlationfilter") {
            return readExplorerCorrelation(filter.takeObject(kind), warn);
        }
        if (kind == "truefilter" || kind == "falsefilter") {
            return SqlExpression{kind == "truefilter" ? "1=1" : "1=0"};
        }
        if (const QString text = readSql(filter.takeObject("SqlFilter"), "SqlFilter"); !text.isEmpty()) {
            return SqlExpression{text};
        }
    }
    throw Error(ErrorKind::InvalidArgument,
                "Filter must hold one SqlFilter with its SqlExpression, or one CorrelationFilter. The tool leaves it "
                "empty for both a true and a false filter: write 1=1 or 1=0.");
}

std::vector<Rule> readExplorerRules(const Json& list, const Warn& warn)
{
    std::vector<Rule> rules;
    forEachItem(list, "rule", [&](const Json& json) {
        LooseObject item(json);
        Rule rule{item.takeText("Name").trimmed()};
        const bool isLoneDefault = list.size() == 1 && rule.name == Rule::matchAll().name;
        rule.filter = readExplorerFilter(item.takeObject("Filter"), isLoneDefault, warningOfRule(rule.name, warn));

        LooseObject action = item.takeObject("Action");
        if (const QString text = readSql(action.takeObject("SqlRuleAction"), "SqlRuleAction"); !text.isEmpty()) {
            rule.action = SqlExpression{text};
        }
        refuseRest(action, "Action", "SqlRuleAction, EmptyRuleAction");
        item.take("CreatedAt");
        refuseRest(item, "The rule", "Name, Filter, Action");
        rules.push_back(std::move(rule));
    });
    return rules.empty() ? std::vector{Rule::matchAll()} : rules;
}

void readExplorerEntities(const Json& list, EntityKind kind, const Address& topic, Import& import)
{
    forEachItem(list, kindName(kind), [&](const Json& json) {
        LooseObject item(json);
        const QString nameKey = kind == EntityKind::Subscription ? "Name" : "Path";
        EntityDescription entity{kind, addressOf(kind, topic, item.takeText(nameKey).trimmed())};
        const Warn warn = warningOf(entity, import.warnings);

        QStringList validKeys = readSettings(kind, item, entity.settings, warn) << nameKey;
        if (!item.take("AuthorizationRules").is_null()) {
            warn("Its access policies are left out, because they hold keys.");
        }
        if (kind == EntityKind::Subscription) {
            validKeys += "Rules";
            entity.rules = readExplorerRules(item.take("Rules"), warn);
            const QString path = item.takeText("TopicPath").trimmed();
            if (!path.isEmpty() && Address::parse(path) != topic) {
                warn(QString("TopicPath says '%1'; using the topic that it stands in.").arg(path));
            }
        }
        addEntity(import.topology, entity);
        if (kind == EntityKind::Topic) {
            validKeys += "Subscriptions";
            readExplorerEntities(item.take("Subscriptions"), EntityKind::Subscription, entity.address, import);
        }
        accountForRest(item, validKeys, warn);
    });
}

} // namespace

Import readExplorerFormat(const QString& text, const ReadOptions& options)
{
    // The text is decoded already, and editors that save it otherwise leave the declared encoding as it was.
    static const QRegularExpression declaration(R"(\A\s*<\?xml[^>]*>)", QRegularExpression::CaseInsensitiveOption);
    const atom::Element root = atom::parseXml(QString(text).remove(declaration).toUtf8());
    if (!isNamed(root, "Entities")) {
        throw Error(
            ErrorKind::InvalidArgument,
            QString("This is not an export of Service Bus Explorer: its root is <%1>, not <Entities>.").arg(root.name));
    }
    Import import{.format = Format::Explorer};
    const QString name = root.attribute(u"serviceBusNamespace");
    chooseNamespace({name.isEmpty() ? options.namespaceName : name}, options, import);

    const Json document = elementAsJson(root);
    LooseObject lists(document);
    readExplorerEntities(lists.take("Queues"), EntityKind::Queue, {}, import);
    readExplorerEntities(lists.take("Topics"), EntityKind::Topic, {}, import);
    for (const QString other : {"Relays", "EventHubs", "NotificationHubs"}) {
        if (!lists.take(other).is_null()) {
            import.warnings += other + " are left out.";
        }
    }
    accountForRest(lists, {"Queues", "Topics"}, [&](const QString& warning) { import.warnings += warning; });
    return import;
}

} // namespace busbar::topology
