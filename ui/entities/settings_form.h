#pragma once

#include "model/settings.h"
#include "ui/entities/catalog.h"

#include <QWidget>

class QLabel;

namespace busbar::ui {

/// Every setting of one kind of entity, built from the model's table. A wrong value is explained beside its field,
/// as it is typed. Each editor's object name is its setting's key.
class SettingsForm : public QWidget {
    Q_OBJECT

public:
    enum class Purpose { Create, Edit };

    SettingsForm(const EntityDescription& entity, Purpose purpose, const Catalog& catalog, QWidget* parent = nullptr);

    /// Takes the broker's settings into the fields that the user has not changed.
    void rebase(const EntitySettings& settings);

    /// The user's edits were saved as these settings.
    void reset(const EntitySettings& settings);

    void setUnmatchedCount(qint64 count); ///< Shown beside the policy for unmatched messages.

    /// Disables the settings that Azure lacks, with that reason beside them. An empty one changes nothing.
    void withholdBusbarSettings(const QString& reason);

    bool isEdited() const;
    EntitySettings settings() const; ///< Throws Error for the first wrong field.

signals:
    void edited();

private:
    struct Field {
        Setting setting;
        QWidget* editor = nullptr;
        QLabel* note = nullptr;
        std::function<void(const QString&)> show;
        std::optional<QString> typed; ///< Set while it differs from the broker's value.
    };

    void makeEditor(size_t index, const QStringList& suggestions);
    void take(size_t index, const QString& text);
    void showNote(const Field& field) const;
    void showNotes() const;
    bool isFixed(const Setting& setting) const;

    Purpose m_purpose;
    EntitySettings m_base;
    std::vector<Field> m_fields;
    qint64 m_unmatched = 0;
    QString m_whyNotBusbarSettings;
};

} // namespace busbar::ui
