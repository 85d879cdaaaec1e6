#include "topology/writers/blueprint.h"
#include "topology/writers/writers.h"

#include <QRegularExpression>

namespace busbar::topology {
namespace {

QString bicepText(const QString& text)
{
    static const QHash<QChar, QString> escapes{
        {u'\\', R"(\\)"}, {u'\'', R"(\')"}, {u'\n', R"(\n)"}, {u'\r', R"(\r)"}, {u'\t', R"(\t)"}};
    QString escaped;
    for (const QChar character : text) {
        const bool isControl = character.category() == QChar::Other_Control;
        escaped += escapes.value(character, isControl ? QString(R"(\u{%1})").arg(int(character.unicode()), 0, 16)
                                                      : QString(character));
    }
    return u'\'' + escaped.replace("${", R"(\${)") + u'\'';
}

QString bicepKey(const QString& key)
{
    static const QRegularExpression identifier(R"(\A(?!(true|false|null|for|if|resource)\z)[A-Za-z_]\w{0,200}\z)");
    return key.contains(identifier) ? key : bicepText(key);
}

QString bicepValue(const Json& json, const QString& indent)
{
    if (json.is_string()) {
        return bicepText(fromJson<QString>(json));
    }
    if (!json.is_object()) {
        return QString::fromUtf8(printJson(json));
    }
    QString text = "{\n";
    for (const auto& [key, value] : json.items()) {
        text += indent + "  " + bicepKey(QString::fromStdString(key)) + ": " + bicepValue(value, indent + "  ") + u'\n';
    }
    return text + indent + u'}';
}

QString bicepResource(const Part& part, const Blueprint& blueprint)
{
    QString text = QString("\nresource %1 '%2@%3' = {\n").arg(part.symbol, arm::typeOf(part.kind), armApiVersion);
    if (part.kind == arm::ResourceKind::Namespace) {
        return text + "  name: namespaceName\n  location: location\n  sku: {\n    name: sku\n  }\n}\n";
    }
    text += "  parent: " + blueprint.parts[part.parent].symbol + u'\n';
    text += "  name: " + bicepText(part.names.last()) + u'\n';
    text += "  properties: " + bicepValue(part.properties, "  ") + u'\n';
    if (!part.awaited.empty()) {
        text += "  dependsOn: [\n";
        for (const std::size_t awaited : part.awaited) {
            text += "    " + blueprint.parts[awaited].symbol + u'\n';
        }
        text += "  ]\n";
    }
    return text + "}\n";
}

} // namespace

QByteArray writeBicep(Topology topology, Losses& losses)
{
    const Blueprint blueprint = templateBlueprintOf(std::move(topology), losses);
    QString text = QString("param namespaceName string\n"
                           "param location string = resourceGroup().location\n"
                           "param sku string = '%1'\n")
                       .arg(blueprint.isPremium ? "Premium" : "Standard");
    for (const Part& part : blueprint.parts) {
        text += bicepResource(part, blueprint);
    }
    return text.toUtf8();
}

} // namespace busbar::topology
