#include "ui/widgets/property_model.h"

#include "model/error.h"
#include "rules/vocabulary.h"
#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QRegularExpression>

namespace busbar::ui {
namespace {

QString likelyType(const QString& name, const QString& text, const rules::Vocabulary& vocabulary)
{
    if (const rules::SeenProperty* seen = vocabulary.find({rules::Scope::User, name}); seen && !seen->types.empty()) {
        return typeName(seen->types.front().sample);
    }
    static const QRegularExpression number(R"(\A-?(0|[1-9]\d{0,17})(\.\d+)?\z)"); // 007 counts nothing.
    if (const QRegularExpressionMatch match = number.match(text); match.hasMatch()) {
        return match.hasCaptured(2) ? "double" : "int64";
    }
    return text == "true" || text == "false" ? "bool" : "string";
}

} // namespace

void PropertyModel::reset(const Properties& properties, bool editable)
{
    beginResetModel();
    m_editable = editable;
    m_rows.clear();
    for (const Property& property : properties) {
        m_rows.append({property.name, typeName(property.value), toText(property.value), true});
    }
    if (editable) {
        m_rows.append(Row());
    }
    endResetModel();
}

Properties PropertyModel::properties() const
{
    Properties properties;
    for (int row = 0; row < m_rows.size(); ++row) {
        if (!m_rows[row].isBlank()) {
            properties.push_back(propertyAt(row));
        }
    }
    return properties;
}

Property PropertyModel::propertyAt(int row) const
{
    const Row& typed = m_rows[row];
    if (typed.name.isEmpty()) {
        throw Error(ErrorKind::InvalidArgument, tr("The property with the value '%1' needs a name.").arg(typed.text));
    }
    if (std::any_of(m_rows.begin(), m_rows.begin() + row, [&](const Row& other) { return other.name == typed.name; })) {
        throw Error(ErrorKind::InvalidArgument, tr("There are two properties named '%1'.").arg(typed.name));
    }
    try {
        return {typed.name, parseValue(typed.type, typed.text)};
    } catch (const Error& error) {
        throw error.within(tr("Property '%1'").arg(typed.name));
    }
}

QString PropertyModel::problemAt(int row) const
{
    try {
        if (m_editable && !m_rows[row].isBlank()) {
            propertyAt(row);
        }
        return {};
    } catch (const Error& error) {
        return error.message();
    }
}

void PropertyModel::remove(int row)
{
    if (m_editable && row >= 0 && !isAddRow(row)) {
        beginRemoveRows({}, row, row);
        m_rows.removeAt(row);
        endRemoveRows();
        emit edited();
    }
}

int PropertyModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int PropertyModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant PropertyModel::data(const QModelIndex& index, int role) const
{
    const Row& row = m_rows[index.row()];
    const int column = index.column();
    const bool adds = isAddRow(index.row()) && row.isBlank();
    if (column == Remove) {
        if (role == Qt::DecorationRole && !adds) {
            return icon("x", State::Muted);
        }
        return (role == Qt::ToolTipRole || role == Qt::AccessibleTextRole) && !adds ? tr("Remove") : QVariant();
    }

    const QString text = std::array{row.name, row.type, row.text}.at(column);
    const auto problem = [&] { return column == Text ? problemAt(index.row()) : QString(); };
    switch (role) {
    case Qt::EditRole:
        return text;
    case Qt::DisplayRole:
        if (adds) {
            return column == Name ? tr("Add…") : QString();
        }
        return text.left(500);
    case Qt::ForegroundRole:
        return adds || column == Type ? stateColor(State::Muted) : QVariant();
    case Qt::DecorationRole:
        return problem().isEmpty() ? QVariant() : stateIcon(State::Error);
    case Qt::BackgroundRole:
        return problem().isEmpty() ? QVariant() : stateBackground(State::Error);
    case Qt::ToolTipRole:
        return plainToolTip(problem().isEmpty() ? text : problem());
    default:
        return {};
    }
}

QVariant PropertyModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{tr("Property"), tr("Type"), tr("Value")}.value(section);
}

Qt::ItemFlags PropertyModel::flags(const QModelIndex& index) const
{
    Qt::ItemFlags flags = QAbstractTableModel::flags(index);
    return flags.setFlag(Qt::ItemIsEditable, m_editable && index.isValid() && index.column() != Remove);
}

bool PropertyModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable)) {
        return false;
    }
    Row& row = m_rows[index.row()];
    QString& field = *std::array{&row.name, &row.type, &row.text}.at(index.column());
    if (field == value.toString()) {
        return true;
    }
    field = value.toString();
    row.typeChosen = row.typeChosen || index.column() == Type;
    if (m_vocabulary && !row.typeChosen && !row.text.isEmpty()) {
        row.type = likelyType(row.name, row.text, *m_vocabulary);
    }
    if (isAddRow(index.row())) {
        beginInsertRows({}, rowCount(), rowCount());
        m_rows.append(Row());
        endInsertRows();
    }
    emit dataChanged(this->index(0, 0), this->index(rowCount() - 1, Remove)); // A name can clash with any other row.
    emit edited();
    return true;
}

} // namespace busbar::ui
