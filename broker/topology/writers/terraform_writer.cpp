#include "topology/adaptation.h"
#include "topology/writers/blueprint.h"
#include "topology/writers/writers.h"

#include <QRegularExpression>

namespace busbar::topology {
namespace {

using Attributes = std::vector<std::pair<QString, QString>>;

constexpr const char* terraformHead = R"(terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = ">= 4.81.0"
    }
  }
}

provider "azurerm" {
  features {
    servicebus {
      # Keep this: without it, Azure's $Default rule lets every message into every subscription.
      auto_delete_subscription_default_rule = true
    }
  }
}

variable "namespace_name" {
  type = string
}

variable "resource_group_name" {
  type = string
}

variable "location" {
  type = string
}
)";

QString hclText(const QString& text)
{
    static const QHash<QChar, QString> escapes{
        {u'\\', R"(\\)"}, {u'"', R"(\")"}, {u'\n', R"(\n)"}, {u'\r', R"(\r)"}, {u'\t', R"(\t)"}};
    QString escaped;
    for (qsizetype index = 0; index < text.size(); ++index) {
        const QChar character = text[index];
        const QStringView rest = QStringView(text).sliced(index);
        if (escapes.contains(character)) {
            escaped += escapes.value(character);
        } else if (character.category() == QChar::Other_Control || rest.startsWith(u"$$") || rest.startsWith(u"%%")) {
            // Before an escaped `${`, a plain `$` would be read as a part of the escape.
            escaped += QString("\\u%1").arg(int(character.unicode()), 4, 16, QChar(u'0'));
        } else {
            escaped += QString(rest.startsWith(u"${") || rest.startsWith(u"%{") ? 2 : 1, character);
        }
    }
    return u'"' + escaped + u'"';
}

QString hclValue(const Json& json)
{
    return json.is_string() ? hclText(fromJson<QString>(json)) : QString::fromUtf8(printJson(json));
}

/// Lined up, as `terraform fmt` has them.
QString hclLines(const Attributes& attributes, const QString& indent)
{
    qsizetype width = 0;
    for (const auto& [name, value] : attributes) {
        width = std::max(width, name.size());
    }
    QString text;
    for (const auto& [name, value] : attributes) {
        text += indent + name.leftJustified(width) + " = " + value + u'\n';
    }
    return text;
}

QString terraformName(const std::string& armName)
{
    static const QHash<QString, QString> irregular{
        {"defaultMessageTimeToLive", "default_message_ttl"},
        {"deadLetteringOnFilterEvaluationExceptions", "dead_lettering_on_filter_evaluation_error"},
        {"enableBatchedOperations", "batched_operations_enabled"},
        {"enablePartitioning", "partitioning_enabled"},
        {"enableExpress", "express_enabled"},
    };
    static const QRegularExpression wordStart("(?=[A-Z])");
    const QString name = QString::fromStdString(armName);
    return irregular.value(name, QString(name).replace(wordStart, "_").toLower());
}

QString terraformType(arm::ResourceKind kind)
{
    static constexpr std::array types{"namespace", "queue", "topic", "subscription", "subscription_rule"};
    return QString("azurerm_servicebus_") + types.at(static_cast<std::size_t>(kind));
}

QString terraformLabel(const Part& part)
{
    return part.kind == arm::ResourceKind::Namespace ? "this" : part.symbol;
}

QString terraformAddress(const Part& part)
{
    return terraformType(part.kind) + u'.' + terraformLabel(part);
}

QString correlationBlock(const Json& filter)
{
    Attributes fields;
    Attributes properties;
    for (const auto& [key, value] : filter.items()) {
        if (!value.is_object()) {
            fields.emplace_back(terraformName(key), hclValue(value));
            continue;
        }
        for (const auto& [name, text] : value.items()) {
            properties.emplace_back(hclText(QString::fromStdString(name)), hclValue(text));
        }
    }
    const QString map = properties.empty() ? "" : "    properties = {\n" + hclLines(properties, "      ") + "    }\n";
    return "\n  correlation_filter {\n" + hclLines(fields, "    ") + map + "  }\n";
}

QString namespaceBody(const Blueprint& blueprint)
{
    Attributes attributes{{"name", "var.namespace_name"},
                          {"resource_group_name", "var.resource_group_name"},
                          {"location", "var.location"},
                          {"sku", hclText(blueprint.isPremium ? "Premium" : "Standard")}};
    if (blueprint.isPremium) {
        attributes.emplace_back("capacity", "1");
        attributes.emplace_back("premium_messaging_partitions", "1");
    }
    return hclLines(attributes, "  ");
}

QString entityBody(const Part& part, const Blueprint& blueprint)
{
    const Part& parent = blueprint.parts[part.parent];
    Attributes attributes{{"name", hclText(part.names.last())},
                          {terraformType(parent.kind).section(u'_', 2) + "_id", terraformAddress(parent) + ".id"}};
    QString blocks;
    for (const auto& [key, value] : part.properties.items()) {
        if (key == "correlationFilter") {
            blocks += correlationBlock(value);
        } else {
            attributes.emplace_back(terraformName(key),
                                    hclValue(value.is_object() ? value.at("sqlExpression") : value));
        }
    }
    QStringList awaited;
    for (const std::size_t position : part.awaited) {
        awaited += terraformAddress(blueprint.parts[position]);
    }
    return hclLines(attributes, "  ") + blocks +
           (awaited.isEmpty() ? "" : "\n  depends_on = [" + awaited.join(", ") + "]\n");
}

/// The provider deletes the rule named `$Default`.
QString terraformRuleName(const QString& name)
{
    return name.compare(Rule::matchAll().name, Qt::CaseInsensitive) == 0 ? "Default" : name;
}

void fitToProvider(EntityDescription& entity, Losses& losses)
{
    const EntityStatus status = entity.settings.status;
    if ((entity.kind == EntityKind::Topic && status != EntityStatus::Disabled) ||
        (entity.kind == EntityKind::Subscription && status == EntityStatus::SendDisabled)) {
        dropStatus(entity, losses);
    }
    renameRules(entity, terraformRuleName, losses);
    for (const Rule& rule : entity.rules) {
        if (const QString text = QString::fromUtf8(printJson(toJson(rule)));
            text != text.normalized(QString::NormalizationForm_C)) {
            losses.gap(describeRule(entity, rule),
                       "Terraform changes its text to composed Unicode (NFC), and then it matches other messages.");
        }
    }
}

} // namespace

QByteArray writeTerraform(Topology topology, Losses& losses)
{
    for (EntityDescription& entity : topology.entities) {
        fitToProvider(entity, losses);
    }
    const Blueprint blueprint = blueprintOf(std::move(topology), losses);
    QString text = terraformHead;
    for (const Part& part : blueprint.parts) {
        const bool isNamespace = part.kind == arm::ResourceKind::Namespace;
        text += QString("\nresource \"%1\" \"%2\" {\n").arg(terraformType(part.kind), terraformLabel(part)) +
                (isNamespace ? namespaceBody(blueprint) : entityBody(part, blueprint)) + "}\n";
    }
    return text.toUtf8();
}

} // namespace busbar::topology
