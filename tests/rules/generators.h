#pragma once

#include "fixtures.h"

/// Random rules and messages over a few names and values, so that they meet often. Call these inside rc::check().
namespace busbar::test {

enum class Variety {
    Provable, ///< Comparisons with constants, IN, NULL tests and logic; each property keeps to one type.
    Sound,    ///< LIKE and arithmetic too, but nothing that fails.
    Wild,     ///< Any types, so failures are common.
};

QString randomFilter(Variety variety);
QString randomAction();
RuleTopic randomTopic(Variety variety);
std::vector<Message> randomMessages(Variety variety);

/// Up to `longest` of the pieces, joined.
QString randomText(const QStringList& pieces, int longest);

} // namespace busbar::test
