#pragma once

#include "model/settings.h"
#include "topology/loose_object.h"

#include <functional>

/// Settings as Microsoft's formats spell them, forgiving what cannot change where messages go.
namespace busbar::topology {

using Warn = std::function<void(const QString&)>;

/// Adds to `warnings`, which must outlive it, naming the entity.
Warn warningOf(const EntityDescription& entity, QStringList& warnings);

/// Brings a number or duration into Azure's range, with a warning. Throws Error for text that is no such value.
void readSetting(const Setting& setting, const QString& text, EntitySettings& settings, const Warn& warn);

/// Takes every setting of that kind from the object, and what Azure reports beside them. Returns the valid keys.
QStringList readSettings(EntityKind kind, LooseObject& object, EntitySettings& settings, const Warn& warn);

/// Warns of each key that nothing took, or throws Error if leaving it out could change routing.
void accountForRest(const LooseObject& object, const QStringList& validKeys, const Warn& warn);

} // namespace busbar::topology
