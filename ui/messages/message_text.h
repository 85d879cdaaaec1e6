#pragma once

#include "model/browsing.h"

/// The words that the table and the details use for a message.
namespace busbar::ui {

QString stateName(ShownState state);                            ///< `Active`, `Locked`
QString propertyText(const Message& message, QStringView name); ///< Empty if it has no such property.

/// What the sender and the broker set, under Azure's names.
Properties systemProperties(const BrowsedMessage& browsed);

/// Such a name, as a column's and in a rule.
inline constexpr QStringView systemPrefix = u"sys.";

/// `orders › billing`, `the dead letters of orders`
QString placeName(const Address& source);

qint64 countIn(const EntityCounts& counts, SubQueue subQueue);
StateCounts countsByState(const EntityCounts& counts);

/// What the source holds, for countOf(): `message`, `dead letter` or `failed transfer`.
QString nounFor(const Address& source);

} // namespace busbar::ui
