#include "topology/losses.h"

namespace busbar::topology {

void Losses::note(const QString& sentence, const QString& subject)
{
    if (!m_subjects.contains(sentence)) {
        m_sentences += sentence;
    }
    QStringList& subjects = m_subjects[sentence];
    if (!subject.isEmpty()) {
        subjects += subject;
    }
}

QStringList Losses::notes() const
{
    constexpr qsizetype named = 3;
    QStringList notes;
    for (const QString& sentence : m_sentences) {
        const QStringList subjects = m_subjects.value(sentence);
        const QString more = subjects.size() > named ? QString(" and %1 more").arg(subjects.size() - named) : "";
        notes += subjects.isEmpty() ? sentence : subjects.mid(0, named).join(", ") + more + ": " + sentence;
    }
    return notes;
}

} // namespace busbar::topology
