#include "ui/rules/editor/builder_row.h"

#include "rules/system_properties.h"
#include "ui/rules/editor/builder_text.h"
#include "ui/rules/editor/completion.h"
#include "ui/rules/editor/suggesting_line.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/wheel_proof_combo_box.h"

#include <QComboBox>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QToolButton>

namespace busbar::ui {
namespace {

using builder::Operator;
using builder::ValueType;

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

/// For those whose names do not say it all.
QString operatorHint(Operator op)
{
    switch (op) {
    case Operator::NotEqual:
    case Operator::NotIn:
        return BuilderRow::tr("A message that lacks the property does not match either.");
    case Operator::Like:
    case Operator::NotLike:
        return BuilderRow::tr("% stands for any text, and _ for one character.");
    case Operator::IsNull:
        return BuilderRow::tr("The property is missing, or its value is null.");
    default:
        return {};
    }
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
    : QWidget(parent), m_language(language), m_vocabulary(vocabulary), m_verdict(new VerdictMark),
      m_sqlLabel(plainLabel("SQL", State::Muted)),
      m_property(named(new SuggestingLine([this] { return propertySuggestions(); }), "rowProperty", tr("Property"))),
      m_operator(named(new SteadyCombo(operatorLabels(language)), "rowOperator", tr("Operator"))),
      m_value(named(new SuggestingLine([this] { return valueSuggestions(); }), "rowValue", tr("Value"))),
      m_type(named(new SteadyCombo({tr("text"), tr("number"), tr("boolean"), tr("property"), tr("SQL")}), "rowType",
                   tr("Type of the value"))),
      m_remove(iconButton("x", tr("Remove this row")))
{
    m_row.op = static_cast<Operator>(firstOperator(language));
    m_property->setPlaceholderText(tr("property"));
    m_type->setToolTip(tr("The value's type. The text '1' is not the number 1."));
    m_remove->setObjectName("removeRow");

    auto* layout = tightLayout<QHBoxLayout>(this);
    layout->setSpacing(4);
    layout->addWidget(m_verdict);
    m_verdict->setHidden(language != rules::Language::Filter);
    layout->addWidget(m_sqlLabel);
    layout->addWidget(m_property, 1);
    layout->insertWidget(language == rules::Language::Action ? 0 : -1, m_operator);
    layout->addWidget(m_value, 1);
    layout->addWidget(m_type);
    layout->addWidget(m_remove);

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

void BuilderRow::startTyping()
{
    (m_row.op == Operator::Sql ? m_value : m_property)->setFocus();
}

void BuilderRow::showVerdict(const Judge& judge)
{
    m_verdict->setExplanation(judge(builder::toText({builder::Junction::All, {m_row}}, m_language)));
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
    m_operator->setToolTip(operatorHint(m_row.op));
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
