#pragma once

#include "rules/vocabulary.h"
#include "ui/rules/editor/builder_model.h"
#include "ui/rules/editor/verdict_mark.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QToolButton;

namespace busbar::ui {

/// One condition or statement of the visual builder. Until the user chooses the value's type, it follows the
/// property's type in the traffic, or else what the value looks like.
class BuilderRow : public QWidget {
    Q_OBJECT

public:
    BuilderRow(rules::Language language, const rules::Vocabulary& vocabulary, QWidget* parent = nullptr);

    void setRow(const builder::Row& row);
    const builder::Row& row() const { return m_row; }

    void startTyping();
    void showVerdict(const Judge& judge);

signals:
    void edited();
    void removeRequested();
    void nextRequested();

private:
    void takeEdit();
    void arrange();
    builder::ValueType likelyType() const;
    QStringList propertySuggestions() const;
    QStringList valueSuggestions() const;

    rules::Language m_language;
    const rules::Vocabulary& m_vocabulary;
    builder::Row m_row;
    bool m_typeChosen = false;
    bool m_loading = false;
    VerdictMark* m_verdict;
    QLabel* m_sqlLabel;
    QLineEdit* m_property;
    QComboBox* m_operator;
    QLineEdit* m_value;
    QComboBox* m_type;
    QToolButton* m_remove;
};

/// Tints a field whose text is wrong and says why in its tooltip; an empty `problem` clears that.
void markField(QLineEdit* field, const QString& problem);

} // namespace busbar::ui
