#include "ui/rules/editor/parameter_form.h"

#include "model/error.h"
#include "ui/rules/editor/builder_row.h"
#include "ui/widgets/helpers.h"

#include <QComboBox>
#include <QLineEdit>

namespace busbar::ui {
namespace {

QString exampleOf(const QString& type)
{
    if (type == "datetime") {
        return "2030-01-31T12:00:00Z";
    }
    if (type == "timespan") {
        return "01:30:00";
    }
    return type == "bool" ? "true" : ParameterForm::tr("value");
}

} // namespace

ParameterForm::ParameterForm(QWidget* parent) : QWidget(parent), m_grid(tightLayout<QGridLayout>(this))
{
    m_grid->setSpacing(4);
    m_grid->setColumnStretch(2, 1);
    hide();
}

void ParameterForm::setParameters(const Properties& parameters)
{
    m_entries.clear();
    for (const Property& parameter : parameters) {
        m_entries.push_back({parameter.name, typeName(parameter.value), toText(parameter.value)});
    }
}

void ParameterForm::setNamesInUse(const QStringList& names)
{
    m_inUse = names;
    while (std::ssize(m_lines) < names.size()) {
        addLine();
    }
    for (qsizetype index = 0; const Line& line : m_lines) {
        const bool used = index < names.size();
        if (used) {
            const Entry& entry = entryNamed(names[index]);
            line.name->setText(names[index]);
            if (line.type->findText(entry.type) < 0) {
                line.type->addItem(entry.type);
            }
            line.type->setCurrentText(entry.type);
            line.value->setText(entry.text);
            line.value->setAccessibleName(tr("Value of %1").arg(entry.name));
            line.value->setPlaceholderText(exampleOf(entry.type));
            markField(line.value, problemOf(entry));
        }
        for (QWidget* widget : QList<QWidget*>{line.name, line.type, line.value}) {
            widget->setVisible(used);
        }
        ++index;
    }
    setVisible(!names.isEmpty());
}

Properties ParameterForm::parameters() const
{
    Properties parameters;
    for (const Entry& entry : m_entries) {
        if (m_inUse.contains(entry.name, Qt::CaseInsensitive) && problemOf(entry).isEmpty()) {
            parameters.push_back({entry.name, parseValue(entry.type, entry.text)});
        }
    }
    return parameters;
}

QString ParameterForm::problem() const
{
    for (const Entry& entry : m_entries) {
        if (m_inUse.contains(entry.name, Qt::CaseInsensitive) && !problemOf(entry).isEmpty()) {
            return problemOf(entry);
        }
    }
    return {};
}

void ParameterForm::addLine()
{
    const auto index = static_cast<int>(m_lines.size());
    const Line line{plainLabel(), named(new QComboBox, "parameterType", tr("Type of the parameter")),
                    named(new QLineEdit, "parameterValue", {})};
    line.name->setFont(fixedFont());
    line.name->setMaximumWidth(fontMetrics().averageCharWidth() * 28);
    line.type->addItems({"string", "int64", "int32", "double", "bool", "datetime", "timespan"});
    m_grid->addWidget(line.name, index, 0);
    m_grid->addWidget(line.type, index, 1);
    m_grid->addWidget(line.value, index, 2);
    m_lines.push_back(line);

    const auto take = [this, line, index] {
        Entry& entry = entryNamed(m_inUse[index]);
        entry.type = line.type->currentText();
        entry.text = line.value->text();
        line.value->setPlaceholderText(exampleOf(entry.type));
        markField(line.value, problemOf(entry));
        emit edited();
    };
    connect(line.type, &QComboBox::activated, this, take);
    connect(line.value, &QLineEdit::textEdited, this, take);
}

ParameterForm::Entry& ParameterForm::entryNamed(const QString& name)
{
    const auto found = std::ranges::find_if(
        m_entries, [&](const Entry& entry) { return entry.name.compare(name, Qt::CaseInsensitive) == 0; });
    return found == m_entries.end() ? m_entries.emplace_back(Entry{name}) : *found;
}

QString ParameterForm::problemOf(const Entry& entry)
{
    try {
        parseValue(entry.type, entry.text);
        return {};
    } catch (const Error& error) {
        return error.within(entry.name).message();
    }
}

} // namespace busbar::ui
