#include "cli/topology/plan_printer.h"

#include "cli/console.h"

namespace busbar::cli {
namespace {

using topology::Change;

QString signOf(Change change)
{
    return QStringList{"+ ", "~ ", "- "}.at(static_cast<qsizetype>(change));
}

/// A rule's text may hold line breaks, or a terminal's escapes.
QString onOneLine(QString text)
{
    std::ranges::replace_if(
        text, [](QChar character) { return character.category() == QChar::Other_Control; }, QChar(u' '));
    return text;
}

QString differenceLine(const topology::Difference& difference)
{
    const auto& [subject, before, after] = difference;
    if (before.isEmpty() || after.isEmpty()) {
        return signOf(before.isEmpty() ? Change::Create : Change::Delete) + subject + ": " + before + after;
    }
    return signOf(Change::Update) + subject + ": " + before + " -> " + after;
}

} // namespace

QString planAsText(const topology::Plan& plan, const client::Snapshot& target)
{
    QStringList lines;
    for (const topology::Step& step : plan.steps) {
        const qint64 lost = step.change == Change::Delete ? target.messages.value(step.entity.address.key()) : 0;
        lines += signOf(step.change) + describe(step.entity) + (lost > 0 ? ", with " + counted(lost, "message") : "");
        for (const topology::Difference& difference : step.differences) {
            lines += "    " + onOneLine(differenceLine(difference));
        }
        if (!step.obstacle.isEmpty()) {
            lines += "    ! " + step.obstacle;
        }
    }
    for (const topology::FlowChange& flow : plan.flowChanges) {
        lines += signOf(flow.change) + QString("flow '%1'").arg(flow.name) +
                 (flow.hosts.isEmpty() ? "" : ", which calls " + flow.hosts.join(", "));
    }
    lines += QString("%1 to create, %2 to update, %3 to delete, %4 unchanged.")
                 .arg(plan.count(Change::Create))
                 .arg(plan.count(Change::Update))
                 .arg(plan.count(Change::Delete))
                 .arg(plan.unchanged);
    return lines.join(u'\n');
}

Json planAsJson(const topology::Plan& plan, const client::Snapshot& target)
{
    Json steps = Json::array();
    const auto add = [&](Change change, const QString& kind, const QString& name) -> Json& {
        return steps.emplace_back(
            Json{{"change", toJson(topology::changeName(change))}, {"kind", toJson(kind)}, {"name", toJson(name)}});
    };
    for (const topology::Step& step : plan.steps) {
        Json& json = add(step.change, kindName(step.entity.kind), step.entity.address.path());
        for (const auto& [subject, before, after] : step.differences) {
            json["differences"].push_back(
                Json{{"subject", toJson(subject)}, {"before", toJson(before)}, {"after", toJson(after)}});
        }
        if (step.change == Change::Delete) {
            json["messages"] = target.messages.value(step.entity.address.key());
        }
        if (!step.obstacle.isEmpty()) {
            json["obstacle"] = toJson(step.obstacle);
        }
    }
    for (const topology::FlowChange& flow : plan.flowChanges) {
        add(flow.change, "flow", flow.name)["hosts"] = listToJson(flow.hosts);
    }
    return {{"steps", std::move(steps)}, {"unchanged", plan.unchanged}};
}

} // namespace busbar::cli
