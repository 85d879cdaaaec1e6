#pragma once

#include "model/pubsub.h"

#include <QWidget>

class QCheckBox;
class QGridLayout;
class QLineEdit;

namespace busbar::ui {

class PubSubSettingsForm : public QWidget {
    Q_OBJECT

public:
    explicit PubSubSettingsForm(QWidget* parent = nullptr);

    void load(const PubSubSettings& settings);
    bool isEdited() const;
    PubSubSettings settings() const; ///< Throws Error, naming the field.

signals:
    void edited();

private:
    QLineEdit* addLine(const QString& objectName, const QString& label, const QString& help);
    void addRow(QWidget* editor, const QString& label, const QString& help);

    PubSubSettings m_loaded;
    QGridLayout* m_grid;
    QLineEdit* m_v1Threshold = nullptr;
    QLineEdit* m_v2Topic = nullptr;
    QLineEdit* m_v2Threshold = nullptr;
    QCheckBox* m_recover;
    QLineEdit* m_recoverAfter = nullptr;
};

} // namespace busbar::ui
