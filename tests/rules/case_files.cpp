#include "case_files.h"

#include "rules/changes.h"
#include "rules/printer.h"
#include "support/paths.h"

#include <QTest>

namespace busbar::test {

void addCaseRows(const QString& path)
{
    QTest::addColumn<QByteArray>("line");
    int number = 0;
    for (const QByteArray& line : contentsOf(path).trimmed().split('\n')) {
        QTest::newRow(parseJson(line).value("id", std::to_string(++number)).c_str()) << line;
    }
}

Json fetchCase()
{
    QFETCH(QByteArray, line);
    return parseJson(line);
}

Properties caseProperties(const Json& parent, const char* key)
{
    Properties properties;
    const Json object = parent.value(key, Json::object());
    for (const auto& [name, json] : object.items()) {
        Value value;
        if (!json.is_object()) {
            value = fromJson<Value>(json);
        } else if (const auto type = fromJson<QString>(json["type"]); json.contains("any")) {
            value = QString("any " + type);
        } else {
            value = parseValue(type, json["value"].is_string() ? fromJson<QString>(json["value"])
                                                               : QString(printJson(json["value"])));
        }
        properties.push_back({QString::fromStdString(name), value});
    }
    return properties;
}

Message caseMessage(const Json& json)
{
    Message message{.properties = caseProperties(json, "user")};
    for (const auto& [name, value] : caseProperties(json, "sys")) {
        if (name == u"TimeToLive") {
            message.timeToLive = std::chrono::floor<Duration>(std::get<Ticks>(value));
        } else if (name == u"ScheduledEnqueueTimeUtc") {
            message.scheduledEnqueueTime = std::get<Time>(value);
        }
        for (const TextField& field : textFields) {
            if (name == field.azureName) {
                message.*field.member = std::get<QString>(value);
            }
        }
    }
    return message;
}

QString differencesBetween(const Message& expected, const Message& actual)
{
    const auto words = [](const std::optional<Value>& value) {
        return value ? typeName(*value) + u' ' + toText(*value) : "absent";
    };
    QStringList lines;
    for (const rules::PropertyChange& change : rules::changesBetween(expected, actual)) {
        if (!change.after || change.before != Value(QString("any " + typeName(*change.after)))) {
            lines << rules::print(change.property) + ": " + words(change.after) + " instead of " + words(change.before);
        }
    }
    return lines.join(u'\n');
}

} // namespace busbar::test
