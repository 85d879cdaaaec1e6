#pragma once

#include "model/browsing.h"

#include <set>

namespace busbar::test {

/// A queue or subscription as Azure's documents describe it, written for plainness alone: one list, scanned each time.
struct Twin {
    static constexpr Duration lockDuration = std::chrono::minutes(1);
    static constexpr Duration timeToLive = std::chrono::minutes(10);
    static constexpr int maxDeliveryCount = 3;

    struct Held {
        QString id;
        QString session;
        MessageState state = MessageState::Active;
        Time enqueuedAt{}; ///< Or when it is due.
        int deliveryCount = 0;
        std::optional<Time> lockedUntil;
        QString deadLetterReason; ///< Empty unless it is a dead letter.

        bool isDead() const { return !deadLetterReason.isEmpty(); }
        bool isAvailable() const { return !isDead() && state == MessageState::Active && !lockedUntil; }
    };

    void add(Held message) { messages[++lastNumber] = std::move(message); }

    /// The numbers of the messages that meet a condition, in order.
    std::vector<qint64> where(const std::function<bool(const Held&)>& condition) const
    {
        std::vector<qint64> numbers;
        for (const auto& [number, message] : messages) {
            if (condition(message)) {
                numbers.push_back(number);
            }
        }
        return numbers;
    }

    void deadLetter(qint64 number, const QString& reason)
    {
        messages[number].deadLetterReason = reason;
        messages[number].state = MessageState::Active;
        messages[number].lockedUntil.reset();
    }

    void abandon(qint64 number)
    {
        messages[number].lockedUntil.reset();
        if (++messages[number].deliveryCount >= maxDeliveryCount) {
            deadLetter(number, "MaxDeliveryCountExceeded");
        }
    }

    /// It becomes a new active message.
    void enqueueAgain(qint64 number, Time now)
    {
        const Held old = messages.extract(number).mapped();
        add({old.id, old.session, MessageState::Active, now});
    }

    void catchUpWith(Time now)
    {
        for (const qint64 number :
             where([&](const Held& held) { return held.lockedUntil && held.lockedUntil <= now; })) {
            abandon(number);
        }
        std::set<std::pair<Time, qint64>> due;
        for (const qint64 number :
             where([&](const Held& held) { return held.state == MessageState::Scheduled && held.enqueuedAt <= now; })) {
            due.emplace(messages[number].enqueuedAt, number);
        }
        for (const auto& [time, number] : due) {
            enqueueAgain(number, now);
        }
        for (const qint64 number :
             where([&](const Held& held) { return held.isAvailable() && held.enqueuedAt + timeToLive <= now; })) {
            deadLetter(number, "TTLExpiredException");
        }
    }

    static QString line(qint64 number, const QString& id, ShownState state, int deliveryCount, const QString& reason)
    {
        return QString("%1 %2 %3 %4 %5")
            .arg(number)
            .arg(id, namesOf(state).at(static_cast<qsizetype>(state)))
            .arg(deliveryCount)
            .arg(reason);
    }

    /// The main queue, then the dead letters.
    QStringList lines() const
    {
        QStringList lines;
        for (const bool dead : {false, true}) {
            for (const qint64 number : where([dead](const Held& held) { return held.isDead() == dead; })) {
                const Held& held = messages.at(number);
                lines << line(number, held.id, shownState(held.state, held.lockedUntil.has_value()), held.deliveryCount,
                              held.deadLetterReason);
            }
        }
        return lines;
    }

    std::map<qint64, Held> messages;
    qint64 lastNumber = 0;
};

} // namespace busbar::test
