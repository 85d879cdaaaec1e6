#pragma once

#include "rules/vocabulary.h"
#include "ui/rules/editor/builder_model.h"
#include "ui/rules/editor/verdict_mark.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QToolButton;
class QVBoxLayout;

namespace busbar::ui {

/// The visual builder: a group of rows and of further groups. The outermost has depth 0.
class BuilderGroup : public QWidget {
    Q_OBJECT

public:
    BuilderGroup(rules::Language language, const rules::Vocabulary& vocabulary, int depth, QWidget* parent = nullptr);

    /// Keeps the widgets that it can, so it is quick enough for every keystroke in the text.
    void setGroup(const builder::Group& group);
    builder::Group group() const;

    void startTyping();
    void showVerdicts(const Judge& judge); ///< Beside each row, as if it stood alone.

signals:
    void edited();
    void removeRequested();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QToolButton* addButton(const QString& objectName, const QString& label, const QString& toolTip,
                           const builder::Member& member);
    void add(qsizetype index, const builder::Member& member);
    void insertWidgetFor(qsizetype index, const builder::Member& member);
    void removeWidgetAt(qsizetype index);
    void explainEmptiness();

    rules::Language m_language;
    const rules::Vocabulary& m_vocabulary;
    int m_depth;
    QComboBox* m_junction;
    QLabel* m_everything;
    QToolButton* m_firstButton = nullptr;
    QList<QWidget*> m_members;
    QVBoxLayout* m_memberLayout;
};

} // namespace busbar::ui
