#pragma once

#include "ui/entities/page.h"

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace busbar::ui {

class Banner;
class PoliciesEditor;
class SettingsForm;

/// An entity's figures, settings and access policies.
class PropertiesPage : public Page {
    Q_OBJECT

public:
    PropertiesPage(client::Namespace& broker, Catalog& catalog, QWidget* parent = nullptr);

    void save(Reply<> reply) override;

protected:
    void load() override;
    void follow(const CatalogChange& change) override;

private:
    QLayout* makeButtons();
    void showFigures();
    void showForm();
    void noteEdits();
    void savePolicies(const Reply<>& done);
    void copyConnectionString(const QString& policyName);

    Banner* m_banner;
    QLabel* m_figures;
    QVBoxLayout* m_formSlot;
    SettingsForm* m_form = nullptr;
    QWidget* m_access;
    PoliciesEditor* m_policies;
    QPushButton* m_revert;
    QPushButton* m_save;
};

} // namespace busbar::ui
