#include "engine/engine_parts.h"
#include "engine/relocation.h"
#include "model/action_terms.h"

namespace busbar::engine {

void Engine::resubmit(const Address& source, const std::vector<qint64>& sequenceNumbers)
{
    Queue& deadLetters = m_parts->catalog.useQueue(actionSource(source, ActionKind::Resubmit));
    const std::set<qint64> inOrder(sequenceNumbers.begin(), sequenceNumbers.end());
    for (const qint64 sequenceNumber : inOrder) {
        const Entry* entry = deadLetters.entries().find(sequenceNumber);
        if (!entry) {
            throw Error(ErrorKind::MessageNotFound,
                        QString("No dead letter has the sequence number %1.").arg(sequenceNumber));
        }
        if (entry->locked) {
            throw Error(ErrorKind::NotAllowed, QString("Dead letter %1 is locked by a receiver.").arg(sequenceNumber));
        }
        if (deadLetters.entity().settings().requiresSession && !sessionIdOf(*entry)) {
            throw Error(ErrorKind::NotAllowed,
                        QString("Dead letter %1 has no session id, which this entity requires.").arg(sequenceNumber));
        }
    }
    for (const qint64 sequenceNumber : inOrder) {
        resubmitUnchanged(deadLetters, sequenceNumber);
    }
}

} // namespace busbar::engine
