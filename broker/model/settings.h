#pragma once

#include "model/entity.h"

namespace busbar {

/// One member of EntitySettings, declared once for validation, JSON, Azure's formats and the explorer's forms.
struct Setting {
    using Member =
        std::variant<bool EntitySettings::*, qint64 EntitySettings::*, Duration EntitySettings::*,
                     QString EntitySettings::*, EntityStatus EntitySettings::*, UnmatchedPolicy EntitySettings::*>;
    enum Trait : quint8 { None = 0, FixedAtCreation = 1, BusbarOnly = 2 };

    const char* key; ///< In JSON. Azure's name is the same with a capital.
    const char* label;
    const char* help;
    EntityKinds kinds;
    Member member;
    Trait trait = None;
    qint64 minimum = 0; ///< A number, milliseconds, or a text's length.
    qint64 maximum = 0;

    QString azureName() const;
    QStringList choices() const; ///< Of an enumeration, in its order; otherwise empty.
    bool differs(const EntitySettings& first, const EntitySettings& second) const;

    /// `true`, `10`, `1 min`, `Active` or the text itself.
    QString text(const EntitySettings& settings) const;

    /// Reads what text() writes, in any letter case, and any form of duration. Throws Error, naming the valid values.
    void setText(EntitySettings& settings, const QString& text) const;

    void validate(const EntitySettings& settings) const; ///< Throws Error, naming the range.
};

/// In the order a form shows them.
std::vector<Setting> settingsOf(EntityKind kind);
std::optional<Setting> findSetting(EntityKind kind, QStringView key); ///< In any letter case.

} // namespace busbar
