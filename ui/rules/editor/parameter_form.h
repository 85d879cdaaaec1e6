#pragma once

#include "model/value.h"

#include <QWidget>

class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;

namespace busbar::ui {

/// A typed value for each `@name` in a rule's text. Azure refuses a missing parameter and an unused one alike, so the
/// rows follow the text. A value is remembered while its name is gone from the text.
class ParameterForm : public QWidget {
    Q_OBJECT

public:
    explicit ParameterForm(QWidget* parent = nullptr);

    /// Forgets all others.
    void setParameters(const Properties& parameters);
    void setNamesInUse(const QStringList& names);

    /// Those in use, without any whose value is wrong.
    Properties parameters() const;
    QString problem() const;

signals:
    void edited();

private:
    struct Entry {
        QString name;
        QString type = "string";
        QString text;
    };

    struct Line {
        QLabel* name;
        QComboBox* type;
        QLineEdit* value;
    };

    void addLine();
    Entry& entryNamed(const QString& name);
    static QString problemOf(const Entry& entry);

    std::vector<Entry> m_entries;
    QStringList m_inUse; ///< One for each line that is shown.
    std::vector<Line> m_lines;
    QGridLayout* m_grid;
};

} // namespace busbar::ui
