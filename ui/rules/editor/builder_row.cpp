#include "ui/rules/editor/builder_row.h"

#include "rules/system_properties.h"
#include "ui/rules/editor/completion.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/wheel_proof_combo_box.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QCompleter>
#include <QKeyEvent>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QStringListModel>
#include <QToolButton>

namespace busbar::ui {
namespace {

using builder::Operator;
using builder::ValueType;

/// Offers suggestions while the user types, and all of them on Down.
class SuggestingLine : public QLineEdit {
public:
    explicit SuggestingLine(std::function<QStringList()> suggestions) : m_suggestions(std::move(suggestions))
    {
        setMinimumWidth(fontMetrics().averageCharWidth() * 8);
        setCompleter(new QCompleter(&m_model, this));
        completer()->setCaseSensitivity(Qt::CaseInsensitive);
        completer()->setFilterMode(Qt::MatchContains);
        connect(this, &QLineEdit::textEdited, this, [this] {
            const QStringList offered = m_suggestions();
            m_model.setStringList(offered.contains(text()) ? QStringList() : offered);
        });
    }

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        const bool suggesting = completer()->popup()->isVisible();
        if (suggesting && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
            event->ignore(); // It takes the suggestion, and must not also add a row.
        } else if (!suggesting && event->key() == Qt::Key_Down) {
            m_model.setStringList(m_suggestions());
            completer()->setCompletionPrefix({});
            completer()->complete();
        } else {
            QLineEdit::keyPressEvent(event);
        }
    }

private:
    std::function<QStringList()> m_suggestions;
    QStringListModel m_model;
};

/// Scrolling the page must not change the rule under the pointer.
class SteadyCombo : public WheelProofComboBox {
public:
    explicit SteadyCombo(const QStringList& items)
    {
        addItems(items);
        setMaxVisibleItems(count());
        setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    }
};

/// In the order of Operator, from firstOperator().
QStringList operatorLabels(rules::Language language)
{
    if (language == rules::Language::Action) {
        return {"SET", "REMOVE"};
    }
    return {"=",
            "<>",
            "<",
            "<=",
            ">",
            ">=",
            BuilderRow::tr("is one of"),
            BuilderRow::tr("is none of"),
            BuilderRow::tr("is like"),
            BuilderRow::tr("is not like"),
            BuilderRow::tr("is null"),
            BuilderRow::tr("is not null"),
            BuilderRow::tr("exists"),
            BuilderRow::tr("is missing")};
}

int firstOperator(rules::Language language)
{
    return static_cast<int>(language == rules::Language::Action ? Operator::Set : Operator::Equal);
}

QString valueHint(Operator op)
{
    if (builder::takesList(op)) {
        return BuilderRow::tr("a, b, c");
    }
    return op == Operator::Like || op == Operator::NotLike ? BuilderRow::tr("Order%") : BuilderRow::tr("value");
}

void showFromStart(QLineEdit* line, const QString& text)
{
    if (line->text() != text) {
        line->setText(text);
        line->setCursorPosition(0);
    }
}

} // namespace

BuilderRow::BuilderRow(rules::Language language, const rules::Vocabulary& vocabulary, QWidget* parent)
    : QWidget(parent), m_language(language), m_vocabulary(vocabulary), m_sqlLabel(plainLabel("SQL", State::Muted)),
      m_property(named(new SuggestingLine([this] { return propertySuggestions(); }), "rowProperty", tr("Property"))),
      m_operator(named(new SteadyCombo(operatorLabels(language)), "rowOperator", tr("Operator"))),
      m_value(named(new SuggestingLine([this] { return valueSuggestions(); }), "rowValue", tr("Value"))),
      m_type(named(new SteadyCombo({tr("text"), tr("number"), tr("boolean"), tr("property"), tr("SQL")}), "rowType",
                   tr("Type of the value"))),
      m_remove(iconButton("x", tr("Remove this row")))
{
    m_row.op = static_cast<Operator>(firstOperator(language));
    m_property->setPlaceholderText(tr("property"));
    m_remove->setObjectName("removeRow");

    auto* layout = tightLayout<QHBoxLayout>(this);
    layout->setSpacing(4);
    layout->addWidget(m_sqlLabel);
    for (QWidget* stop : tabStops()) {
        layout->addWidget(stop, qobject_cast<QLineEdit*>(stop) ? 1 : 0);
    }

    connect(m_property, &QLineEdit::textChanged, this, &BuilderRow::takeEdit);
    connect(m_value, &QLineEdit::textChanged, this, &BuilderRow::takeEdit);
    connect(m_operator, &QComboBox::activated, this, &BuilderRow::takeEdit);
    connect(m_type, &QComboBox::activated, this, [this] {
        m_typeChosen = true;
        takeEdit();
    });
    connect(m_value, &QLineEdit::returnPressed, this, &BuilderRow::nextRequested);
    connect(m_remove, &QToolButton::clicked, this, &BuilderRow::removeRequested);
    arrange();
}

void BuilderRow::setRow(const builder::Row& row)
{
    m_typeChosen = !row.value.isEmpty();
    if (row == m_row) {
        return;
    }
    const QScopedValueRollback loading(m_loading, true);
    m_row = row;
    showFromStart(m_property, row.property);
    showFromStart(m_value, row.value);
    m_operator->setCurrentIndex(static_cast<int>(row.op) - firstOperator(m_language));
    arrange();
}

QList<QWidget*> BuilderRow::tabStops() const
{
    if (m_language == rules::Language::Action) {
        return {m_operator, m_property, m_value, m_type, m_remove};
    }
    return {m_property, m_operator, m_value, m_type, m_remove};
}

void BuilderRow::startTyping()
{
    (m_row.op == Operator::Sql ? m_value : m_property)->setFocus();
}

void BuilderRow::takeEdit()
{
    if (m_loading) {
        return;
    }
    if (m_row.op != Operator::Sql) {
        m_row.property = m_property->text();
        m_row.op = static_cast<Operator>(firstOperator(m_language) + m_operator->currentIndex());
    }
    m_row.value = builder::takesValue(m_row.op) ? m_value->text() : QString();
    m_row.type = m_typeChosen ? static_cast<ValueType>(m_type->currentIndex()) : likelyType();
    arrange();
    emit edited();
}

void BuilderRow::arrange()
{
    const bool isSql = m_row.op == Operator::Sql;
    const bool hasValue = builder::takesValue(m_row.op);
    m_sqlLabel->setHidden(!isSql);
    m_property->setHidden(isSql);
    m_operator->setHidden(isSql);
    for (QWidget* field : QList<QWidget*>{m_value, m_type}) {
        QSizePolicy policy = field->sizePolicy();
        policy.setRetainSizeWhenHidden(!isSql); // Keeps the columns in line.
        field->setSizePolicy(policy);
    }
    m_value->setHidden(!hasValue);
    m_type->setHidden(isSql || !hasValue);
    m_value->setFont(isSql ? fixedFont() : QFont());
    m_value->setPlaceholderText(valueHint(m_row.op));
    m_type->setCurrentIndex(static_cast<int>(m_row.type));
    markField(m_value, m_row.value.isEmpty() || m_row.property.isEmpty() ? QString() : builder::problemOf(m_row));
}

ValueType BuilderRow::likelyType() const
{
    const ValueType guess = builder::guessType(m_row);
    if (guess == ValueType::Expression) {
        return guess;
    }
    if (m_row.op == Operator::Like || m_row.op == Operator::NotLike) {
        return ValueType::Text;
    }
    const rules::PropertyName property = builder::propertyIn(m_row.property);
    if (property.scope == rules::Scope::System) {
        const rules::SystemProperty* system = rules::findSystemProperty(property.name);
        return system ? builder::typeOf(system->sample).value_or(guess) : guess;
    }
    const rules::SeenProperty* seen = m_vocabulary.find(property);
    return seen && !seen->types.empty() ? builder::typeOf(seen->types.front().sample).value_or(guess) : guess;
}

QStringList BuilderRow::propertySuggestions() const
{
    QStringList names;
    for (const rules::PropertyName& property : knownProperties(m_vocabulary, m_row.op == Operator::Set)) {
        names.append(builder::fieldText(property));
    }
    return names;
}

QStringList BuilderRow::valueSuggestions() const
{
    if (m_row.type == ValueType::Property) {
        return propertySuggestions();
    }
    if (m_row.type == ValueType::Boolean) {
        return {"true", "false"};
    }
    const rules::SeenProperty* seen = m_vocabulary.find(builder::propertyIn(m_row.property));
    if (!seen) {
        return {};
    }
    const bool isList = builder::takesList(m_row.op);
    const QString finished = isList ? m_value->text().left(m_value->text().lastIndexOf(',') + 1) : QString();
    QStringList values;
    for (const Value& value : seen->values) {
        if (builder::typeOf(value) == m_row.type) {
            values.append(isList ? (finished + ' ' + builder::listText({toText(value)})).trimmed() : toText(value));
        }
    }
    return values;
}

void markField(QLineEdit* field, const QString& problem)
{
    if (field->accessibleDescription() == problem) {
        return;
    }
    QPalette palette;
    if (!problem.isEmpty()) {
        QColor tint = stateColor(State::Error);
        tint.setAlpha(40); // Translucent, so it suits either scheme.
        palette.setColor(QPalette::Base, tint);
    }
    field->setPalette(palette);
    field->setToolTip(plainToolTip(problem));
    field->setAccessibleDescription(problem);
}

} // namespace busbar::ui
