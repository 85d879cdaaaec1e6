#pragma once

#include "model/json.h"

namespace busbar::topology {

/// A JSON object as .NET reads its configuration: keys in any letter case, and scalars of any type as text.
/// It remembers what was taken, so that the reader can account for the rest. The JSON must outlive it.
class LooseObject {
public:
    struct Field {
        QString key;
        const Json* value;
    };

    /// Null is an empty object. Throws Error for anything else that is not an object.
    explicit LooseObject(const Json& json);

    /// Null if absent. Throws Error if the key is there in two spellings.
    const Json& take(const QString& key);

    /// Empty if absent.
    QString takeText(const QString& key);

    LooseObject takeObject(const QString& key);

    /// The fields that nothing took, without null ones.
    const std::vector<Field>& rest() const { return m_rest; }

private:
    std::vector<Field> m_rest;
};

/// A string, number or boolean as text; empty for null. Throws Error for a list or an object.
QString scalarText(const Json& json);

} // namespace busbar::topology
