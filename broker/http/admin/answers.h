#pragma once

#include "atom/envelope.h"
#include "http/message.h"

/// What the routes for entities and for rules have in common.
namespace busbar::http::admin {

/// The queue, topic or subscription that the path names. Throws Error for a dead-letter queue.
Address addressOf(const Request& request);

/// Whether a PUT is meant to change what exists rather than to create it.
bool isUpdate(const Request& request);

QString apiVersion(const Request& request); ///< Such as `2021-05`, so later ones compare greater.
QString namespaceName(const Request& request);

/// The part of a list that a request asks for.
struct Page {
    explicit Page(const Request& request);

    qint64 skip;
    qint64 top;
};

/// Fills in the entry's links.
Response entryAnswer(int status, const Request& request, atom::Entry entry);

/// The same for a list. `entries` start at the page's first; one beyond its last shows that another page follows.
Response feedAnswer(const Request& request, const QString& title, std::vector<atom::Entry> entries);

Response nothingThereAnswer();

} // namespace busbar::http::admin
