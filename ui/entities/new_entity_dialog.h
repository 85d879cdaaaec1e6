#pragma once

#include "ui/entities/catalog.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace busbar::ui {

class Banner;
class SettingsForm;

/// Creates a queue, topic or subscription. Deletes itself when it closes.
class NewEntityDialog : public QDialog {
    Q_OBJECT

public:
    /// A subscription goes on `topic`, unless the user chooses another.
    NewEntityDialog(EntityKind kind, const Address& topic, client::Namespace& broker, Catalog& catalog,
                    QWidget* parent = nullptr);

signals:
    void created(const busbar::Address& entity);

private:
    EntityDescription plainEntity() const; ///< With default settings.
    void checkName();
    void create();

    EntityKind m_kind;
    client::Namespace& m_broker;
    Catalog& m_catalog;
    Banner* m_banner;
    QComboBox* m_topic = nullptr;
    QLineEdit* m_name;
    QLabel* m_nameProblem;
    SettingsForm* m_form;
    QPushButton* m_create;
    bool m_creating = false;
};

} // namespace busbar::ui
