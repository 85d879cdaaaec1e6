#pragma once

#include "http/message.h"
#include "model/message.h"

namespace busbar::http::pubsub {

/// A context entry that V1 also has as a member of its own.
struct ContextId {
    const char* member;
    const char* key;
};

inline constexpr std::array contextIds{
    ContextId{"ConversationId", "x-conversationId"},
    ContextId{"CorrelationId", "x-correlationId"},
    ContextId{"BatchId", "x-batchId"},
    ContextId{"ApplicationName", "x-applicationName"},
};

/// What a Publish request asks to have sent.
struct Publication {
    QByteArray content;
    std::optional<QString> messageId;
    Properties context;
};

/// Needs room for one more copy of the body, however large. Throws Error.
Publication readPublication(const QByteArray& body, const Headers& headers, bool requiresContext);

} // namespace busbar::http::pubsub
