#pragma once

#include <QString>

namespace busbar {

enum class SubQueue : quint8 { Main, DeadLetter, TransferDeadLetter };

/// Where messages are sent or read: `orders`, `orders/subscriptions/billing`, either with `/$deadletterqueue` or
/// `/$transfer/$deadletterqueue`. Letter case does not matter.
struct Address {
    QString name;         ///< The queue or topic; may contain `/`.
    QString subscription; ///< Empty for a queue or topic.
    SubQueue subQueue = SubQueue::Main;

    /// Takes a path, or a URI whose path it is, and reads `~` as `/`, as Azure does. It does not check the names.
    static Address parse(const QString& text);

    QString path() const;
    QString key() const { return path().toLower(); } ///< Equal for two spellings of one address.

    Address entity() const { return {name, subscription}; }
    Address topic() const { return {name}; }
    Address deadLetters() const { return {name, subscription, SubQueue::DeadLetter}; }
    bool isSubscription() const { return !subscription.isEmpty(); }

    /// An entity includes its dead letters, and a topic its subscriptions.
    bool includes(const Address& other) const
    {
        return *this == other || *this == other.entity() || *this == other.topic();
    }

    bool operator==(const Address& other) const;
};

/// The path of a URI, or the text itself if it is none: percent-decoded, `~` as `/`, and without outer slashes.
QString resourcePath(const QString& text);

} // namespace busbar
