#pragma once

#include "engine/sequence_set.h"
#include "engine/task.h"

#include <list>

namespace busbar::engine {

class Consumer;
class Queue;

/// Available messages and the consumers waiting for them, matched in order. A queue has one lane, or one a session.
class Lane : public QObject {
public:
    explicit Lane(Queue& queue);

    const SequenceSet& available() const { return m_available; }
    void offer(qint64 sequenceNumber);
    void withdraw(qint64 sequenceNumber) { m_available.erase(sequenceNumber); }

    void wait(Consumer& consumer);
    void stopWaiting(Consumer& consumer);

private:
    void dispatch();
    bool serve(Consumer& consumer);
    void readAhead(int mostMessages = std::numeric_limits<int>::max());
    void takeReadFailure(const Error& error, qint64 firstNumber, int messages);

    Queue& m_queue;
    SequenceSet m_available;
    std::list<Consumer*> m_waiting; ///< Draining consumers first; the others take turns.
    Task m_dispatch;
    bool m_reading = false;
};

} // namespace busbar::engine
