#pragma once

#include "atom/xml.h"
#include "model/entity.h"

/// What a client reads from the answers of Azure's administration API.
namespace busbar::atom {

/// The document of a successful answer; an empty element for an empty body. Throws the Error that any other answer
/// states, and EntityNotFound for the feed that Azure gives with the status 200 for `path`.
Element readResponse(int status, const QByteArray& body, const QString& path);

std::vector<Element> entriesOf(Element feed);
bool hasNextPage(const Element& feed);

/// Without rules, which are a feed of their own. `topic` is empty for a queue or topic. Throws Error.
EntityInfo readEntityEntry(const Element& entry, const QString& topic);

Rule readRuleEntry(const Element& entry);

/// `Basic`, `Standard` or `Premium`.
QString readTier(const Element& namespaceEntry);

} // namespace busbar::atom
