#pragma once

#include <QHash>
#include <QStringList>

namespace busbar::topology {

/// What a target cannot take as it is.
class Losses {
public:
    /// Something that changes, but not which messages go where. Subjects with the same sentence share one note.
    void note(const QString& sentence, const QString& subject = {});

    /// Something left out, so that messages would go elsewhere.
    void gap(const QString& subject, const QString& sentence) { m_gaps += subject + ": " + sentence; }

    QStringList notes() const; ///< `queue 'a', queue 'b' and 3 more: The sentence.`
    const QStringList& gaps() const { return m_gaps; }

private:
    QStringList m_sentences;
    QHash<QString, QStringList> m_subjects;
    QStringList m_gaps;
};

} // namespace busbar::topology
