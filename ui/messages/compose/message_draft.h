#pragma once

#include "model/message.h"

#include <QStringList>

namespace busbar::ui {

/// A message as the user composed it.
struct MessageDraft {
    Message message;
    QString schedule; ///< As typed, so that `5 min` in a template counts from each send.
    QString bodyFile; ///< If set, the body is read from here when it is sent.
};

/// A stored message as one to send: without dead-letter markers or a schedule.
Message asNew(Message message);

/// A delay from now, or a time. Throws Error.
Time parseSchedule(const QString& text);

Body readBodyFile(const QString& path); ///< Blocks. Throws Error.

/// Drafts saved under a name in the user's settings.
namespace templates {

QStringList names();
MessageDraft load(const QString& name);                    ///< Throws Error.
void save(const QString& name, const MessageDraft& draft); ///< Throws Error.
void remove(const QString& name);

} // namespace templates

} // namespace busbar::ui
