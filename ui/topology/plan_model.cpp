#include "ui/topology/plan_model.h"

#include "ui/theme/icons.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

namespace busbar::ui {
namespace {

using topology::Change;

enum PlanColumn : quint8 { SubjectColumn, ChangeColumn, BeforeColumn, AfterColumn, PlanColumns };

PlanRow headRow(std::optional<EntityKind> kind, const QString& name, Change change)
{
    static constexpr std::array states{State::Success, State::Info, State::Error};
    return {kind, false, name, asWords(topology::changeName(change)), states.at(static_cast<std::size_t>(change))};
}

void addStepRows(const topology::Step& step, const client::Snapshot& target, std::vector<PlanRow>& rows)
{
    PlanRow& head = rows.emplace_back(headRow(step.entity.kind, shortName(step.entity.address), step.change));
    if (step.change == Change::Delete && step.entity.kind != EntityKind::Topic) {
        head.before = countOf(target.messages.value(step.entity.address.key()), PlanModel::tr("message"));
    }
    if (!step.obstacle.isEmpty()) {
        head.change = PlanModel::tr("Blocked");
        head.state = State::Error;
    }
    for (const auto& [subject, before, after] : step.differences) {
        const bool isRemoved = after.isEmpty();
        rows.push_back({{}, true, subject, {}, State::Muted, before, isRemoved ? PlanModel::tr("(none)") : after});
    }
}

} // namespace

std::vector<PlanRow> planRows(const topology::Plan& plan, const topology::Plan& kept, const QString& sourceName,
                              const client::Snapshot& target)
{
    std::map<std::tuple<bool, bool, bool, QString, QString>, const topology::Step*> sorted;
    for (const topology::Step& step : plan.steps) {
        const Address& address = step.entity.address;
        sorted[{step.obstacle.isEmpty(), step.change != Change::Delete, step.entity.kind != EntityKind::Queue,
                address.name.toLower(), address.subscription.toLower()}] = &step;
    }
    std::vector<PlanRow> rows;
    for (const topology::FlowChange& flow : plan.flowChanges) {
        rows.push_back(headRow({}, flow.name, flow.change));
        for (const QString& host : flow.hosts) {
            rows.push_back({{}, true, PlanModel::tr("calls"), {}, State::Muted, {}, host});
        }
    }
    for (const auto& [key, step] : sorted) {
        addStepRows(*step, target, rows);
    }
    const auto addKept = [&](std::optional<EntityKind> kind, const QString& name) {
        rows.push_back(
            {kind, false, name, PlanModel::tr("Keep"), State::Muted, PlanModel::tr("not in %1").arg(sourceName)});
    };
    for (auto step = kept.steps.rbegin(); step != kept.steps.rend() && step->change == Change::Delete; ++step) {
        addKept(step->entity.kind, shortName(step->entity.address));
    }
    for (const topology::FlowChange& flow : kept.flowChanges) {
        if (flow.change == Change::Delete) {
            addKept({}, flow.name);
        }
    }
    return rows;
}

void PlanModel::setRows(std::shared_ptr<const std::vector<PlanRow>> rows)
{
    beginResetModel();
    m_rows = std::move(rows);
    endResetModel();
}

int PlanModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_rows ? 0 : static_cast<int>(m_rows->size());
}

int PlanModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : PlanColumns;
}

QVariant PlanModel::data(const QModelIndex& index, int role) const
{
    const PlanRow& row = m_rows->at(static_cast<std::size_t>(index.row()));
    const QString text = QStringList{row.subject, row.change, row.before, row.after}.at(index.column());
    const bool isSubject = index.column() == SubjectColumn;
    switch (role) {
    case Qt::DisplayRole:
        return text.simplified();
    case Qt::ToolTipRole:
        return plainToolTip(text);
    case Qt::DecorationRole:
        if (!isSubject) {
            return {};
        }
        if (row.isDetail) {
            return QColor(Qt::transparent); // Lines it up with the name above.
        }
        return row.kind ? kindIcon(*row.kind) : icon("workflow");
    case Qt::ForegroundRole:
        return index.column() == ChangeColumn || (isSubject && row.isDetail) ? stateColor(row.state) : QVariant();
    default:
        return {};
    }
}

QVariant PlanModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{tr("Name"), tr("Change"), tr("Now"), tr("After")}.at(section);
}

} // namespace busbar::ui
